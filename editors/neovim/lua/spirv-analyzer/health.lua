local M = {}

function M.check()
  vim.health.start('spirv-analyzer')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('The plugin needs Neovim 0.11 or later')
  end
  local program = require('spirv-analyzer.program')
  local version, message = program.run({ '--version' })
  if not version then
    return vim.health.error(message)
  end
  vim.health.ok(vim.fn.exepath(program.path()) .. '\n' .. vim.trim(version))

  local clients = vim.lsp.get_clients({ name = 'spirv_analyzer' })
  if #clients == 0 then
    vim.health.info('The server starts when a .spvasm or .spv file is opened')
  end
  for _, client in ipairs(clients) do
    for buffer in pairs(client.attached_buffers) do
      local name = vim.fn.bufname(buffer)
      local document = { textDocument = { uri = vim.uri_from_bufnr(buffer) } }
      local target = (client:request_sync('spirv/target', document, 10000, buffer) or {}).result
      if target then
        vim.health.ok(('%s: the target is %s (%s)'):format(name, target.name, target.origin))
      elseif not require('spirv-analyzer.embedded').is_host(buffer) then
        vim.health.error(name .. ': the server does not answer')
      end
    end
  end
end

return M
