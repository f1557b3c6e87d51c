import { ApexLexer, ApexParser, CaseInsensitiveInputStream, CommonTokenStream } from '@apexdevtools/apex-parser';
import { CharStreams } from 'antlr4ts';

export function syntaxErrorsIn(code) {
  const errors = [];
  const lexer = new ApexLexer(new CaseInsensitiveInputStream(CharStreams.fromString(code)));
  const parser = new ApexParser(new CommonTokenStream(lexer));
  for (const stage of [lexer, parser]) {
    stage.removeErrorListeners();
    stage.addErrorListener({ syntaxError: (_, __, line, ___, message) => errors.push(`line ${line}: ${message}`) });
  }
  parser.compilationUnit();
  return errors;
}
