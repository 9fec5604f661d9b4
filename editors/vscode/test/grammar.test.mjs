import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(await readFile("node_modules/vscode-oniguruma/release/onig.wasm"));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  async loadGrammar(scope) {
    const path = `../../grammar/${scope === "text.biml" ? "biml" : "code"}.tmLanguage.json`;
    return textmate.parseRawGrammar(await readFile(path, "utf8"), path);
  },
});
const grammar = await registry.loadGrammar("text.biml");

/**
 * The innermost scope at the last `word` in `text`.
 * @param {string} text
 * @param {string} word
 */
function scopeOf(text, word) {
  assert(grammar);
  let state = textmate.INITIAL;
  let scope;
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    const at = line.lastIndexOf(word);
    scope = tokens.find((token) => token.startIndex <= at && at < token.endIndex)?.scopes.at(-1) ?? scope;
    state = ruleStack;
  }
  return scope;
}

/** @type {[why: string, text: string, word: string, scope: string][]} */
const cases = [
  ["a block may span nuggets", "<# for t in ts { #>\n<Package />\n<# } #>", "Package", "entity.name.tag"],
  ["code in a value may hold quotes", '<A B="<#= row["x"] #>" Name="y" />', "Name", "entity.other.attribute-name"],
  ["a value is code inside its nugget", '<A B="<#= size(t) #>" />', "size", "entity.name.function"],
  ["a line comment ends with its nugget", "<# // why #><Tasks>", "Tasks", "entity.name.tag"],
  ["a string ends with its nugget", '<# let s = "a #><Tasks>', "Tasks", "entity.name.tag"],
  ["nuggets run in XML comments", "<!-- <# foreach #> -->", "foreach", "keyword.control"],
  ["nuggets run in CDATA", "<![CDATA[ <#= 42 #> ]]>", "42", "constant.numeric"],
  ["nuggets stand inside tags", '<A <# if (b) { #>Name="x"<# } #> />', "Name", "entity.other.attribute-name"],
  ["a comment hides nuggets", "<#* <# let a #> *#>", "let", "comment.block.nugget"],
  ["a verbatim string has no escapes", '<# var p = @"C:\\"; return #>', "return", "keyword.control"],
  ["a template string holds code", "<# `a ${size(t)}` #>", "size", "entity.name.function"],
  ["an escaped nugget is text", "\\<# let #>", "let", "text.biml"],
  ["two backslashes escape nothing", "\\\\<# let #>", "let", "storage.type"],
  ["a directive has a name", '<#@ template language="C#" #>', "template", "keyword.control.directive"],
  ["a half-typed value ends at the next tag", '<A B="x\n<Tasks>', "Tasks", "entity.name.tag"],
  ["a half-typed tag ends at the next", "<Pack\n<Tasks>", "Tasks", "entity.name.tag"],
];

for (const [why, text, word, scope] of cases) {
  test(why, () => assert.equal(scopeOf(text, word)?.slice(0, scope.length), scope));
}
