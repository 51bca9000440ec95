package io.podledger.ingest.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SmallFileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void shouldReadAFileWithAByteOrderMark(String charset) throws IOException {
        assertThat(SmallFile.read(Files.write(folder.resolve("f"), "\uFEFFa: b\n".getBytes(charset))))
                .isEqualTo("a: b\n");
    }

    @Test
    void shouldRefuseOneByteBeyondTheLimit() throws IOException {
        Path file = Files.write(folder.resolve("f"), new byte[8 << 20]);
        assertThat(SmallFile.read(file)).hasSize(8 << 20);

        Files.write(file, new byte[1], StandardOpenOption.APPEND);
        assertThatThrownBy(() -> SmallFile.read(file)).hasMessage(file + " is beyond the limit of 8 MiB");
    }
}
