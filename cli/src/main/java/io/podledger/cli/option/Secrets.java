package io.podledger.cli.option;

import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Values that must not be printed. Libraries quote their settings in errors, so all that is logged or noted passes here. */
public final class Secrets {
    private static final Pattern SECRET_NAME =
            Pattern.compile("password|secret|jaas|token$|credential|user\\.info|\\.key$", Pattern.CASE_INSENSITIVE);
    private static final int SHORTEST = 4;

    /** Logging is one for the whole process, and so is this. The longest comes first, since it may hold the others. */
    private static final Set<String> KNOWN = new ConcurrentSkipListSet<>(
            Comparator.comparing(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    private Secrets() {}

    static void noteIfSecret(String name, String value) {
        if (SECRET_NAME.matcher(name).find() && !name.endsWith(".client.id")) {
            // The parser of a JAAS line quotes the word that it stumbles on.
            Stream<String> words = name.contains("jaas")
                    ? Stream.of(value.split("(?i)password|secret", -1))
                            .skip(1)
                            .flatMap(rest -> Stream.of(rest.split("[\\s=\"';]+", -1)))
                    : Stream.empty();
            Stream.concat(Stream.of(value), words)
                    .filter(secret -> secret.length() >= SHORTEST)
                    .forEach(KNOWN::add);
        }
    }

    public static String masked(String text) {
        String masked = text;
        for (String secret : KNOWN) {
            masked = masked.replace(secret, "[hidden]");
        }
        return masked;
    }
}
