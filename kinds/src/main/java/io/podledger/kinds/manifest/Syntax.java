package io.podledger.kinds.manifest;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.podledger.model.Failure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Parses JSON or YAML as people save it. */
final class Syntax {
    private static final int SNIFF = 4096;

    private Syntax() {}

    /** Throws a Failure that names the source and the line, and quotes nothing. The limit on values is for each object. */
    static void parse(InputStream input, String source, int mostValues, Documents sink) {
        var lines = new LineByLine(input);
        try {
            var reader = new BufferedReader(new UnicodeReader(lines));
            boolean json = startsAsJson(reader);
            var text = new BoundedText(source(reader, json), json, mostValues);
            Consumer<String> onFault = fault -> sink.broken(failure(source, fault));
            boolean more = true;
            for (boolean skip = false; more; skip = true) {
                try {
                    String fault =
                            skip && !text.skipToNextDocument() ? null : faultIn(text, json, lines, sink, onFault);
                    Optional.ofNullable(fault).ifPresent(onFault);
                    more = fault != null;
                } catch (CharacterCodingException e) {
                    onFault.accept(notText(lines));
                    // A decoder gives nothing after its error.
                    lines.skipTheRestOfTheLine();
                    text.goOnAfter(lines.line(), source(new BufferedReader(new UnicodeReader(lines)), json));
                }
            }
        } catch (CharacterCodingException e) {
            throw failure(source, notText(lines));
        } catch (IOException e) {
            throw failure(source, Failure.rootMessage(e));
        }
    }

    /** Reads up to the first that stops the parser, and says what it is. Null at the end of the input. */
    private static @Nullable String faultIn(
            BoundedText text, boolean json, LineByLine lines, Documents sink, Consumer<String> onFault)
            throws IOException {
        try {
            if (json) {
                JsonTrees.read(text, sink);
            } else {
                YamlDocuments.read(text, sink, onFault);
            }
            return null;
        } catch (BoundedText.Refusal e) {
            return e.getMessage();
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            return at == null ? "is nested too deeply or too large" : "line " + at.getLineNr() + ": not valid JSON";
        } catch (MarkedYAMLException e) {
            // What follows a colon or a quote in the library's message is the user's text.
            String problem = String.valueOf(e.getProblem()).replaceAll("(?s)(:|, but| alias| tag).*", "");
            return "line " + (e.getProblemMark().getLine() + 1) + ": not valid YAML: " + withAdvice(problem);
        } catch (YAMLException e) {
            if (e.getCause() instanceof IOException unreadable) {
                throw unreadable;
            }
            return e instanceof ReaderException
                    ? notText(lines)
                    : "line " + lines.line() + ": beyond the limits on nesting and aliases";
        }
    }

    private static Reader source(BufferedReader text, boolean json) {
        return json ? new WithoutSeparators(text) : text;
    }

    private static String notText(LineByLine lines) {
        return "line " + lines.line() + ": not text in UTF-8, or in UTF-16 with a byte-order mark: save it as UTF-8";
    }

    /** The library notices a key that is none only at the next one, and a no-break space cannot be seen. */
    private static String withAdvice(String problem) {
        return problem.startsWith("mapping values") || problem.startsWith("could not find expected")
                ? "check the indentation, and that each key up to here has a plain space after its colon, not a no-break one"
                : problem;
    }

    // YAML's flow style also opens with a brace, but seldom with a quoted key after it.
    private static boolean startsAsJson(BufferedReader reader) throws IOException {
        reader.mark(SNIFF);
        var start = new StringBuilder();
        for (int i = 0, c = 0; i < SNIFF && c >= 0 && start.length() < 2; i++) {
            c = reader.read();
            if (c >= 0 && !Character.isWhitespace(c)) {
                start.append((char) c);
            }
        }
        reader.reset();
        return Set.of("{\"", "{}", "[{").contains(start.toString());
    }

    static Failure failure(String source, String what) {
        return Failure.badInput(source + (what.startsWith("is ") ? " " : ": ") + what);
    }
}
