package io.podledger.cli.option;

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

    @Test
    void shouldMaskWhatAProviderGivesAndNameWhatNoneHas() throws IOException {
        Files.writeString(Files.createDirectory(directory.resolve("secret")).resolve("word"), "swordfish");
        String file = """
            config.providers=dir
            config.providers.dir.class=org.apache.kafka.common.config.provider.DirectoryConfigProvider
            sasl.oauthbearer.client.credentials.client.id=books
            sasl.oauthbearer.client.credentials.client.secret=${dir:%s:%s}
            """;

        assertThat(read(file.formatted(directory.resolve("secret"), "word")).values())
                .containsExactlyInAnyOrder("books", "swordfish");
        assertThat(Secrets.masked("books swordfish")).isEqualTo("books [hidden]");
        assertThatThrownBy(() -> read(file.formatted(directory.resolve("secret"), "other")))
                .hasMessageContaining(
                        "no config provider has a value for sasl.oauthbearer.client.credentials.client.secret");
    }

    private Map<String, Object> read(String text) throws IOException {
        return KafkaProperties.read(Files.writeString(directory.resolve("f"), text));
    }
}
