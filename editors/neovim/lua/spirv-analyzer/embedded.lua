-- Assembly inside C++, Amber and Markdown. The server joins such a buffer only once it shows some,
-- and leaves the file as a whole to the language's own server.
local M = {}

M.filetypes = { 'cpp', 'amber', 'markdown' }

-- Only a first guess: the server finds the regions.
local SIGNS = { '%%[%w_]+%s+=%s+Op%u', 'Op%u%w*%s+%%[%w_]', 'OpCapability%s+%u' }

local HOSTS_OWN = {
  ['textDocument/formatting'] = true,
  ['textDocument/rangeFormatting'] = true,
  ['textDocument/onTypeFormatting'] = true,
  ['textDocument/documentSymbol'] = true,
  ['textDocument/foldingRange'] = true,
  ['textDocument/selectionRange'] = true,
}

local function is_host(buffer)
  return vim.api.nvim_buf_is_valid(buffer)
    and vim.list_contains(M.filetypes, vim.bo[buffer].filetype)
end

M.is_host = is_host

local function is_enabled()
  local settings = vim.tbl_get(vim.lsp.config.spirv_analyzer, 'settings', 'spirv-analyzer') or {}
  return settings['embedded.enable'] ~= false
    and vim.tbl_get(settings, 'embedded', 'enable') ~= false
end

local function shows_assembly(buffer, first, last)
  for _, line in ipairs(vim.api.nvim_buf_get_lines(buffer, first, last, false)) do
    for _, sign in ipairs(line:find('Op', 1, true) and SIGNS or {}) do
      if line:find(sign) then
        return true
      end
    end
  end
  return false
end

--- The configuration's root_dir, by which Neovim lets it say when to attach.
function M.when_wanted(buffer, attach)
  if not is_host(buffer) then
    return attach()
  elseif not is_enabled() then
    return
  elseif shows_assembly(buffer, 0, -1) then
    return attach()
  end
  local function look(first, last)
    if not is_host(buffer) then
      return true
    elseif shows_assembly(buffer, first, last) then
      attach()
      return true
    end
  end
  vim.api.nvim_buf_attach(buffer, false, {
    on_lines = function(_, _, _, first, _, last)
      return look(first, last)
    end,
  })
end

local function is_left_to_host(method, buffer)
  -- Neovim asks every server to rename, and complains of each that has nothing to.
  if method == 'textDocument/rename' and is_host(buffer or 0) then
    return not vim.fn.expand('<cWORD>'):find('%%[%w_]')
  end
  return HOSTS_OWN[method] and buffer ~= nil and is_host(buffer)
end

--- Call when the client has attached to a buffer.
function M.share(client, buffer)
  if not is_host(buffer) then
    return
  end
  if not client.spirv_analyzer_shares then
    client.spirv_analyzer_shares = true
    local supports_method = client.supports_method
    function client.supports_method(self, method, asked)
      local number = type(asked) == 'table' and asked.bufnr or asked
      return not is_left_to_host(method, number) and supports_method(self, method, asked)
    end
  end
  local formats = vim.lsp.get_clients({ bufnr = buffer, method = 'textDocument/rangeFormatting' })
  if #formats == 0 and vim.bo[buffer].formatexpr == 'v:lua.vim.lsp.formatexpr()' then
    vim.bo[buffer].formatexpr = ''
  end
end

return M
