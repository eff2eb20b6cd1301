-- Runs one scenario. Usage: nvim -l main.lua PLUGIN FEATURE.SCENARIO
-- FEATURE.lua returns its scenarios. test_neovim_FEATURE.py prepares the working folder, and judges
-- the files that are left in it.
package.path = vim.fs.dirname(arg[0]) .. '/?.lua;' .. package.path
local editor = require('editor')
local feature, scenario = arg[2]:match('^(.*)%.(.*)$')

editor.start(arg[1])
require(feature)[scenario]()
vim.fn.jobstop(editor.channel)
