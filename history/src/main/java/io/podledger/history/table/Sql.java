package io.podledger.history.table;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A piece of SQL, and the values of its parameters. Only the program's own constants are ever part of the text. */
public record Sql(String text, List<Object> values) {

    public static final Sql TRUE = of("true");
    public static final Sql NULL = of("NULL::VARCHAR");

    /** Each argument takes the place of a question mark: a piece of SQL as it is, a collection as a list of parameters, and all else as one. */
    public static Sql of(String template, Object... arguments) {
        String[] parts = template.split("\\?", -1);
        if (parts.length != arguments.length + 1) {
            throw new IllegalArgumentException(arguments.length + " arguments for " + template);
        }
        var text = new StringBuilder(parts[0]);
        var values = new ArrayList<>();
        for (int i = 0; i < arguments.length; i++) {
            Sql piece = arguments[i] instanceof Sql sql
                    ? sql
                    : arguments[i] instanceof Collection<?> some
                            ? new Sql(some.isEmpty() ? "NULL" : "?" + ", ?".repeat(some.size() - 1), List.copyOf(some))
                            : new Sql("?", List.of(arguments[i]));
            text.append(piece.text).append(parts[i + 1]);
            values.addAll(piece.values);
        }
        return new Sql(text.toString(), values);
    }

    public Sql and(Sql other) {
        return equals(TRUE) ? other : other.equals(TRUE) ? this : of("(?) AND (?)", this, other);
    }

    /** With no value, it holds for every row. */
    public static Sql equalIfGiven(String column, @Nullable String value) {
        return value == null ? TRUE : of(column + " = ?", value);
    }

    /** The value of one of a row's labels. */
    public static Sql labelOf(String key) {
        return of("json_extract_string(labels, ?)", "/" + key.replace("~", "~0").replace("/", "~1"));
    }
}
