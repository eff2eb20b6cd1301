local embedded = require('spirv-analyzer.embedded')
local hints = require('spirv-analyzer.hints')
local lenses = require('spirv-analyzer.lenses')
local running = require('spirv-analyzer.running')

local DEBUG = 'spirv-analyzer.debug'
local commands = vim.tbl_extend('error', running.commands, {
  [lenses.command] = lenses.show_locations,
})
local offered = vim.tbl_filter(function(name)
  return name ~= DEBUG
end, vim.tbl_keys(commands))

return {
  cmd = { require('spirv-analyzer.program').default() },
  filetypes = { 'spvasm', 'spirv', unpack(embedded.filetypes) },
  root_dir = embedded.when_wanted,
  capabilities = { experimental = { commands = { commands = offered } } },
  commands = commands,
  handlers = {
    ['textDocument/inlayHint'] = hints.show_apart,
    ['workspace/inlayHint/refresh'] = hints.refresh_all,
    ['spirv/runChanged'] = running.show,
  },
  -- Not sooner, since this loads nvim-dap.
  before_init = function(parameters)
    if require('spirv-analyzer.debugging').register() then
      table.insert(parameters.capabilities.experimental.commands.commands, DEBUG)
    end
  end,
  on_init = {
    require('spirv-analyzer.view').limit,
    require('spirv-analyzer.sync').hide_carriage_returns,
  },
}
