package io.podledger.e2e.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The queries of docs/sql.md, so that tests run what readers copy. */
public final class ManualQueries {
    private ManualQueries() {}

    public static String of(String word) throws IOException {
        return Pattern.compile("(?s)```sql\\n(.*?)```")
                .matcher(Files.readString(Path.of("../docs/sql.md")))
                .results()
                .map(block -> block.group(1))
                .filter(query -> query.contains(word))
                .findFirst()
                .orElseThrow();
    }
}
