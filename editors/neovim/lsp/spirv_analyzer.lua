local hints = require('spirv-analyzer.hints')
local lenses = require('spirv-analyzer.lenses')

return {
  cmd = { require('spirv-analyzer.program').default() },
  filetypes = { 'spvasm', 'spirv' },
  capabilities = { experimental = { commands = { commands = { lenses.command } } } },
  commands = { [lenses.command] = lenses.show_locations },
  on_init = { hints.limit_to_view, require('spirv-analyzer.sync').hide_carriage_returns },
}
