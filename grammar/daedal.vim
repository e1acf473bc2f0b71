" Vim and Neovim syntax for Daedal puzzle files. Save it as syntax/daedal.vim.

if exists("b:current_syntax")
  finish
endif

syntax keyword daedalDeclaration puzzle use replace param grid directions link tile piece pieces flag var enum clock
syntax keyword daedalDeclaration counter table def action move after start never check goal minimize maximize input level
syntax keyword daedalDeclaration draw hide guide bound prefer keep legend event sprite ties
syntax keyword daedalStatement if then else match for while repeat settle try together swapping also when where let step
syntax keyword daedalStatement place spawn change append drop note return require add remove from to print expect with as
syntax keyword daedalOperator and or not in on at all any count sum min max first sort best states within reach steps otherwise
syntax keyword daedalModifier 3d alike color cost enter exactly joined grouped scattered least leave most passable period ragged set
syntax keyword daedalModifier shape solid becomes chain grows spare hex edges spaced wrap solvable unsolvable unique no dead ends needs wins fails prints
syntax keyword daedalModifier solved unknown invalid read maybe many each line until ignore unless put flat by of
syntax keyword daedalModifier notes rewrite expand runs title above below accept more less list last finished levels over
syntax keyword daedalConstant true false none width height depth north south east west up down northeast northwest
syntax keyword daedalConstant southeast southwest stay it here heading moves value path
syntax keyword daedalType direction cell bool int decimal symbol word

" These are common names too, so they are keywords only before a value.
syntax match daedalModifier /\<\%(key\|text\)\ze\s\+\%("\|if\>\|match\>\)/
syntax match daedalModifier /\s\zs\%(facing\|size\)\ze\s\+\%(\d\|\%(in\|and\|or\)\@!\a\)/
syntax match daedalNumber /\<\d\+\%(\.\d\+\)\=\>/
syntax match daedalSymbol /'\%(\\['\\]\|.\)'/
syntax match daedalEscape /\\./ contained
syntax region daedalHole matchgroup=Special start=/{/ end=/}/ oneline contained contains=TOP,daedalComment
syntax region daedalString start=/"/ end=/"/ oneline contains=daedalEscape,daedalHole
syntax region daedalLevel start=/"""/ end=/"""/
syntax match daedalComment "//.*" contains=@Spell
syntax sync fromstart

highlight default link daedalDeclaration Keyword
highlight default link daedalStatement Statement
highlight default link daedalOperator Operator
highlight default link daedalModifier StorageClass
highlight default link daedalConstant Constant
highlight default link daedalType Type
highlight default link daedalNumber Number
highlight default link daedalSymbol Character
highlight default link daedalEscape SpecialChar
highlight default link daedalString String
highlight default link daedalLevel String
highlight default link daedalComment Comment

let b:current_syntax = "daedal"
