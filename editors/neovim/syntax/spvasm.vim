" By the shape of words only. The server's semantic tokens tell the kinds of ids apart.
if exists('b:current_syntax')
  finish
endif

syntax iskeyword @,48-57,_,%
syntax match spvasmEnumerant /\<\w\+\>/
syntax match spvasmNumber /[-+!]\=\%(\<0[xX][0-9a-fA-F.]\+\%(p[-+]\=\d\+\)\=\|\%(\<\d\+\.\=\d*\|\.\d\+\)\%([eE][-+]\=\d\+\)\=\)\w\@!/
syntax match spvasmOpcode /\<Op\u\w*/
syntax match spvasmId /%\w\+/
syntax region spvasmString start=/"/ skip=/\\\_./ end=/"/
syntax match spvasmComment /;.*/ contains=spvasmAssume,@Spell
syntax match spvasmAssume /@assume\>/ contained

" A string may hold a whole source file, so start from a line that is surely outside one.
syntax sync match spvasmSync grouphere NONE /^\s*%\w\+ = Op\u/
syntax sync maxlines=5000

highlight default link spvasmEnumerant Constant
highlight default link spvasmNumber Number
highlight default link spvasmOpcode Keyword
highlight default link spvasmId Identifier
highlight default link spvasmString String
highlight default link spvasmComment Comment
highlight default link spvasmAssume SpecialComment

let b:current_syntax = 'spvasm'
