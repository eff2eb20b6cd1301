local M = {}

local SEPARATOR = '│ '

--- A handler for textDocument/inlayHint. Neovim draws no box around a hint, so two in a row would
--- read as one.
function M.show_apart(err, hints, context)
  for index, hint in ipairs(hints or {}) do
    local before = hints[index - 1]
    if hint.paddingLeft and before and vim.deep_equal(hint.position, before.position) then
      if type(hint.label) == 'string' then
        hint.label = SEPARATOR .. hint.label
      else
        table.insert(hint.label, 1, { value = SEPARATOR })
      end
    end
  end
  return vim.lsp.handlers['textDocument/inlayHint'](err, hints, context)
end

function M.enable(buffer)
  local filter = { bufnr = buffer }
  vim.lsp.inlay_hint.enable(true, filter)
  -- Under a new name Neovim counts versions from 0 again, and would take old hints for fresh ones.
  vim.api.nvim_create_autocmd('BufFilePost', {
    group = vim.api.nvim_create_augroup('spirv-analyzer.hints.' .. buffer, {}),
    buffer = buffer,
    callback = vim.schedule_wrap(function()
      if vim.api.nvim_buf_is_loaded(buffer) and vim.lsp.inlay_hint.is_enabled(filter) then
        vim.lsp.inlay_hint.enable(true, filter)
      end
    end),
  })
end

return M
