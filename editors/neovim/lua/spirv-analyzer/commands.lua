-- The commands for reading a module. Their code is loaded when they are first used.
local command = vim.api.nvim_create_user_command

command('SpirvPseudo', function()
  require('spirv-analyzer.pseudo').open()
end, { desc = 'Show the module as pseudo-code' })

command('SpirvSlice', function(given)
  require('spirv-analyzer.marks').slice(given.args)
end, {
  desc = 'Mark what feeds this value, or what it feeds',
  nargs = '?',
  complete = function(start)
    return vim.tbl_filter(function(word)
      return vim.startswith(word, start)
    end, { 'backward', 'forward', 'off' })
  end,
})

command('SpirvFoldDebug', function()
  require('spirv-analyzer.marks').toggle_debug()
end, { desc = 'Hide or show debug instructions' })

command('SpirvInstruction', function(given)
  require('spirv-analyzer.marks').go_to_instruction(given.args)
end, { desc = 'Go to an instruction by its index, or by a byte offset in hexadecimal', nargs = 1 })

command('SpirvRun', function(given)
  local running = require('spirv-analyzer.running')
  if given.args == 'off' then
    running.stopRun({})
  else
    running.run({ invocation = given.args ~= '' and (tonumber(given.args) or given.args) or nil })
  end
end, { desc = "Run the entry point and show an invocation's values", nargs = '?' })

command('SpirvInputs', function()
  require('spirv-analyzer.running').editInputs({})
end, { desc = 'Edit the inputs of the run' })
