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

--- Asks for the buffer's hints again, if they are on. Left to itself, Neovim keeps those that it
--- has drawn for this version of the text.
function M.refresh(buffer)
  if vim.api.nvim_buf_is_loaded(buffer) and vim.lsp.inlay_hint.is_enabled({ bufnr = buffer }) then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
end

--- A handler for workspace/inlayHint/refresh.
function M.refresh_all(_, _, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  for buffer in pairs(client and client.attached_buffers or {}) do
    M.refresh(buffer)
  end
  return vim.NIL
end

function M.enable(buffer)
  vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  -- Under a new name Neovim counts versions from 0 again, and would take old hints for fresh ones.
  vim.api.nvim_create_autocmd('BufFilePost', {
    group = vim.api.nvim_create_augroup('spirv-analyzer.hints.' .. buffer, {}),
    buffer = buffer,
    callback = vim.schedule_wrap(function()
      M.refresh(buffer)
    end),
  })
end

return M
