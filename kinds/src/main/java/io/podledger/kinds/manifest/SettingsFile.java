package io.podledger.kinds.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.kinds.reader.Field;
import io.podledger.model.ProblemException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.function.Function;

/** A file of one YAML or JSON document that tells podledger something: kinds, teams or prices. */
public final class SettingsFile {
    /** Enough for 20,000 rates of eight fields. */
    private static final int MOST_VALUES = 400_000;

    private SettingsFile() {}

    /**
     * Throws a Failure that names the line of a mistake, and what to correct.
     *
     * @param what the field that such a file is about
     * @param reader throws ProblemException for a mistake
     */
    public static <T> T read(InputStream input, String source, String what, Function<Field, T> reader) {
        var documents = new ArrayList<JsonNode>();
        Syntax.parse(input, source, MOST_VALUES, (document, line) -> {
            if (!documents.isEmpty()) {
                throw Syntax.failure(source, "line " + line + ": a second document: put all " + what + " in one list");
            }
            documents.add(document);
        });
        if (documents.isEmpty() || !documents.get(0).isObject()) {
            throw Syntax.failure(source, "is not a file of " + what + ": it must have `" + what + ":`");
        }
        LocatedObject.repeatIn(documents.get(0)).ifPresent(repeat -> {
            throw Syntax.failure(source, repeat);
        });
        try {
            return reader.apply(Field.root(documents.get(0)));
        } catch (ProblemException e) {
            throw Syntax.failure(
                    source,
                    "line " + LocatedObject.lineOf(documents.get(0), e.problem().field()) + ": " + e.problem());
        }
    }
}
