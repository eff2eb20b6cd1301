local M = {}

M.command = 'spirv-analyzer.showLocations'

--- Goes to a lens's only place, or lists its places in the quickfix window.
function M.show_locations(command, context)
  local encoding = vim.lsp.get_client_by_id(context.client_id).offset_encoding
  local locations = command.arguments[3]
  if #locations == 1 then
    vim.lsp.util.show_document(locations[1], encoding, { focus = true })
  elseif #locations > 1 then
    local items = vim.lsp.util.locations_to_items(locations, encoding)
    vim.fn.setqflist({}, ' ', { title = command.title, items = items })
    vim.cmd('botright copen')
  end
end

function M.enable(buffer)
  if vim.lsp.codelens.enable then
    -- Just after attaching, Neovim asks for the lenses if they are on. Asked for twice, they may
    -- never be resolved, so this comes later still.
    return vim.schedule(vim.schedule_wrap(function()
      if vim.api.nvim_buf_is_valid(buffer) then
        vim.lsp.codelens.enable(true, { bufnr = buffer })
      end
    end))
  end
  -- Neovim 0.11 leaves it to plugins to keep lenses fresh.
  local function refresh()
    vim.lsp.codelens.refresh({ bufnr = buffer })
  end
  vim.api.nvim_create_autocmd({ 'TextChanged', 'InsertLeave' }, {
    group = vim.api.nvim_create_augroup('spirv-analyzer.lenses.' .. buffer, {}),
    buffer = buffer,
    callback = refresh,
  })
  refresh()
end

return M
