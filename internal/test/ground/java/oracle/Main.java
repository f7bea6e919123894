import io.debezium.antlr.CaseChangingCharStream;
import io.debezium.ddl.parser.oracle.generated.PlSqlLexer;
import io.debezium.ddl.parser.oracle.generated.PlSqlParser;
import java.io.PrintStream;
import java.util.List;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;

/** Debezium's grammar of Oracle's SQL, as a judge of syntax. */
final class Main extends BaseErrorListener {
    private Main() {
    }

    public static void main(String[] args) throws Exception {
        PrintStream replies = Requests.claimOutput();
        Requests.serve(replies, new Main()::answer);
    }

    private String answer(String verb, List<String> arguments) throws Exception {
        return switch (verb) {
            case "parse" -> parse(arguments.get(0));
            case "settings" -> Settings.of(arguments.get(0));
            default -> throw new IllegalArgumentException(verb);
        };
    }

    private String parse(String script) {
        PlSqlLexer lexer = new PlSqlLexer(new CaseChangingCharStream(CharStreams.fromString(script), true));
        PlSqlParser parser = new PlSqlParser(new CommonTokenStream(lexer));
        lexer.addErrorListener(this);
        parser.removeErrorListeners();
        parser.addErrorListener(this);
        parser.sql_script();
        return "";
    }

    @Override
    public void syntaxError(Recognizer<?, ?> recognizer, Object symbol, int line, int column, String message,
            RecognitionException cause) {
        throw new IllegalArgumentException(line + ":" + column + ": " + message);
    }
}
