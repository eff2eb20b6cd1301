local embedded = require('spirv-analyzer.embedded')
local hints = require('spirv-analyzer.hints')
local lenses = require('spirv-analyzer.lenses')

return {
  cmd = { require('spirv-analyzer.program').default() },
  filetypes = { 'spvasm', 'spirv', unpack(embedded.filetypes) },
  root_dir = embedded.when_wanted,
  capabilities = { experimental = { commands = { commands = { lenses.command } } } },
  commands = { [lenses.command] = lenses.show_locations },
  handlers = { ['textDocument/inlayHint'] = hints.show_apart },
  on_init = {
    require('spirv-analyzer.view').limit,
    require('spirv-analyzer.sync').hide_carriage_returns,
  },
}
