package io.podledger.cli.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaPropertiesTest {
    @TempDir
    private Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "acks=1",
                "group.id=mine",
                "main.consumer.isolation.level=read_uncommitted",
                "producer.transactional.id=x"
            })
    void shouldRefuseWhatWouldBreakAGuarantee(String line) {
        assertThatThrownBy(() -> read(line)).hasMessageContaining("podledger sets");
    }

    @Test
    void shouldPassTheRestOnAndMaskItsSecretsFromThenOn() throws IOException {
        assertThat(read("\uFEFFacks=all\r\nssl.key.password = open sesame \r\nanything.else=plain"))
                .isEqualTo(Map.of("ssl.key.password", "open sesame", "anything.else", "plain"));
        assertThat(Secrets.masked("plain: open sesame")).isEqualTo("plain: [hidden]");
    }

    private Map<String, Object> read(String text) throws IOException {
        return KafkaProperties.read(Files.writeString(directory.resolve("f"), text));
    }
}
