package io.podledger.history.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.model.Failure;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseTest {
    private static final String EVER_AFTER =
            "FATAL Error: Failed: database has been invalidated because of a previous fatal error.";

    @Test
    void shouldOpenAFileAnewThoughAQuestionWasUnderWay(@TempDir Path folder) {
        Database first = Database.open(folder.resolve("file"), Database.USUAL_MEMORY_BYTES);
        Session underWay = first.session();
        underWay.execute("CREATE TABLE kept AS SELECT 7");
        first.close();

        try (Database second = Database.open(folder.resolve("file"), 2 * Database.USUAL_MEMORY_BYTES)) {
            assertThat(second.session().list(Sql.of("FROM kept"), row -> row.getInt(1)))
                    .containsExactly(7);
        }
        assertThatThrownBy(() -> underWay.execute("SELECT 1")).isInstanceOf(Failure.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TransactionContext Error: Failed to commit: Could not write file "h.wal": No space left on device | cannot write to its disk | SOUND
            TransactionContext Error: Failed to commit: failed to pin block of size 256.0 KiB                | too little memory        | SOUND
            FATAL Error: Failed to create checkpoint because of error: Could not write file "h"               | cannot write to its disk | HALTED
            IO Error: Corrupt database file: computed checksum 1 does not match stored checksum 2            | cannot be used           | DAMAGED
            """)
    void shouldTakeALackOfRoomForNoDamage(String message, String said, Database.Health health) {
        try (Database database = Database.temporary()) {
            assertThat(database.failure(new SQLException(message), Duration.ZERO))
                    .hasMessageContaining(said);
            if (health != Database.Health.SOUND) {
                var unused = database.failure(new SQLException(EVER_AFTER), Duration.ZERO);
            }
            assertThat(database.health()).isEqualTo(health);
        }
    }
}
