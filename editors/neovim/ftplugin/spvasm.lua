vim.bo.commentstring = '; %s'
vim.bo.comments = ':;'
vim.opt_local.iskeyword:append('%')
vim.b.undo_ftplugin = 'setlocal commentstring< comments< iskeyword<'

-- Neovim itself only logs a server that is missing.
local problem = vim.fn.has('nvim-0.11') == 1 and require('spirv-analyzer.program').problem()
if problem then
  vim.notify_once(problem, vim.log.levels.WARN)
end
