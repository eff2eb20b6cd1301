if vim.g.loaded_spirv_analyzer then
  return
end
vim.g.loaded_spirv_analyzer = true

local group = vim.api.nvim_create_augroup('spirv-analyzer', {})

-- A system-wide install is loaded by every Neovim on the machine, so an old one hears of it only
-- when it opens a module.
if vim.fn.has('nvim-0.11') == 0 then
  vim.api.nvim_create_autocmd('BufRead', {
    group = group,
    pattern = { '*.spvasm', '*.spv' },
    once = true,
    callback = function()
      vim.notify('spirv-analyzer needs Neovim 0.11 or later', vim.log.levels.WARN)
    end,
  })
  return
end

vim.filetype.add({ extension = { spvasm = 'spvasm', amber = 'amber', vkscript = 'amber' } })
vim.lsp.enable('spirv_analyzer')
require('spirv-analyzer.commands')

for event, action in pairs({
  BufNew = 'prepare',
  BufReadCmd = 'read',
  BufWriteCmd = 'write',
  FileWriteCmd = 'refuse_part',
  FileAppendCmd = 'refuse_part',
}) do
  vim.api.nvim_create_autocmd(event, {
    group = group,
    pattern = '*.spv',
    nested = true,
    callback = function(arguments)
      require('spirv-analyzer.binary')[action](arguments.buf, arguments.match)
    end,
  })
end

vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufNewFile' }, {
  group = group,
  pattern = '*.inputs.json',
  callback = function(event)
    require('spirv-analyzer.running').follow_inputs(event.buf)
  end,
})

-- Not the configuration's on_attach, which a user's own would replace.
vim.api.nvim_create_autocmd('LspAttach', {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client.name == 'spirv_analyzer' then
      require('spirv-analyzer.embedded').share(client, event.buf)
      require('spirv-analyzer.hints').enable(event.buf)
      require('spirv-analyzer.lenses').enable(event.buf)
    end
  end,
})
