import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/** Answers a test's requests. Each request and each reply is one line of words in base 64. */
final class Requests {
    private Requests() {
    }

    /** What a helper does with a request, whose first word is the verb. */
    interface Handler {
        String answer(String verb, List<String> arguments) throws Exception;
    }

    /** Takes the standard output for the replies, since the products print to it too. */
    static PrintStream claimOutput() {
        PrintStream replies = System.out;
        System.setOut(System.err);
        return replies;
    }

    /** Answers until the test closes the standard input, and then ends the process. */
    static void serve(PrintStream replies, Handler handler) throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            List<String> words = Arrays.stream(line.split(" ", -1)).map(Requests::decode).toList();
            try {
                replies.println("ok " + encode(handler.answer(words.get(0), words.subList(1, words.size()))));
            } catch (Exception | LinkageError failure) {
                replies.println("failed " + encode(causes(failure)));
            }
        }
        Runtime.getRuntime().halt(0);
    }

    /** Lists a failure and its causes, the innermost first. */
    static String causes(Throwable failure) {
        return failure.getCause() == null ? failure.toString() : causes(failure.getCause()) + "\n" + failure;
    }

    private static String decode(String word) {
        return new String(Base64.getDecoder().decode(word), StandardCharsets.UTF_8);
    }

    private static String encode(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }
}
