-- A CR ends a line for LSP, but Neovim keeps a stray one inside its line, as ^M. The server gets a
-- space in its place, so that both count the same lines and columns.
local M = {}

local STRAY = { unix = { '\r', ' ' }, dos = { '\r(\n?)', { [''] = ' ' } } }

function M.hide_carriage_returns(client)
  local notify = client.notify
  function client.notify(self, method, parameters, ...)
    if method == 'textDocument/didOpen' or method == 'textDocument/didChange' then
      local stray = STRAY[vim.bo[vim.uri_to_bufnr(parameters.textDocument.uri)].fileformat]
      local parts = parameters.contentChanges or { parameters.textDocument }
      for _, part in ipairs(stray and parts or {}) do
        -- A plain search is many times as fast as a substitution that finds nothing.
        if part.text:find('\r', 1, true) then
          part.text = part.text:gsub(unpack(stray))
        end
      end
    end
    return notify(self, method, parameters, ...)
  end
end

return M
