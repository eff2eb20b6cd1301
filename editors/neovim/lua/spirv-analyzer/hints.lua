-- Neovim asks for the hints of a whole buffer after every change. In a long one, this asks only for
-- the lines around the view, and again when the view leaves them.
local M = {}

local LONG_BUFFER = 2000
local MARGIN = 200

--- The first line that any window shows, from 0, and the line after the last.
local function view(buffer)
  local first, last
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    first = math.min(first or math.huge, vim.fn.line('w0', window) - 1)
    last = math.max(last or 0, vim.fn.line('w$', window))
  end
  return first or 0, last or 0
end

function M.limit_to_view(client)
  local request = client.request
  function client.request(self, method, parameters, handler, buffer)
    if method == 'textDocument/inlayHint' and buffer then
      local lines = nil
      if vim.api.nvim_buf_line_count(buffer) > LONG_BUFFER then
        local first, last = view(buffer)
        lines = { math.max(first - MARGIN, 0), last + MARGIN }
        parameters.range = {
          start = { line = lines[1], character = 0 },
          ['end'] = { line = lines[2], character = 0 },
        }
      end
      vim.b[buffer].spirv_analyzer_hinted = lines
    end
    return request(self, method, parameters, handler, buffer)
  end
end

local function follow_view()
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    local filter = { bufnr = vim.api.nvim_win_get_buf(window) }
    local hinted = vim.b[filter.bufnr].spirv_analyzer_hinted
    if hinted and vim.lsp.inlay_hint.is_enabled(filter) then
      local first, last = view(filter.bufnr)
      if first < hinted[1] or last > hinted[2] then
        vim.lsp.inlay_hint.enable(true, filter)
      end
    end
  end
end

function M.enable(buffer)
  vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  vim.api.nvim_create_autocmd({ 'WinScrolled', 'BufWinEnter' }, {
    group = vim.api.nvim_create_augroup('spirv-analyzer.hints', {}),
    callback = follow_view,
  })
end

return M
