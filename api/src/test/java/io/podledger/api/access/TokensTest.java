package io.podledger.api.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.aggregate.query.Grant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokensTest {
    private static final String ROOT = "0123456789abcdef *\n";

    @Test
    void shouldConfineATokenToItsPairs() {
        Tokens tokens =
                Tokens.parse("f", "# all\r\n\r\nhunter2-hunter2-a\tprod/etl */sandbox staging/* # theirs\r\n" + ROOT);
        Grant grant = tokens.callerOf("hunter2-hunter2-a").map(Caller::grant).orElseThrow();
        assertThat(Stream.of("prod/etl", "prod/ml", "dev/etl", "dev/sandbox", "staging/any"))
                .filteredOn(pair -> grant.sees(pair.split("/", -1)[0], pair.split("/", -1)[1]))
                .containsExactly("prod/etl", "dev/sandbox", "staging/any");
        assertThat(tokens.callerOf("hunter2-hunter2-").map(Caller::grant)).isEmpty();
        assertThat(tokens.forPeers()).isEqualTo("0123456789abcdef");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "hunter2 *",
                "hunter2-hunter2-a",
                "hunter2-hunter2-a etl",
                "hunter2-hunter2-a prod/etl-*",
                "hunter2-hunter2-a prod/a,b",
                "* hunter2-hunter2-a",
                "hunter2-hunter2-a +reserve",
                "hunter2-hunter2-a * +write",
                "hunter2-hunter2-a * +reserve +metrics",
                "0123456789abcdef a/b"
            })
    void shouldNameABadLineWithoutQuotingIt(String line) {
        assertThatThrownBy(() -> Tokens.parse("f", ROOT + line))
                .hasMessageStartingWith("f: line 2: ")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void shouldGiveRightsOnlyWhereTheyAreWrittenAndKeepTheWebhooksTokenFromOtherUse() {
        Tokens tokens =
                Tokens.parse("f", "hunter2-hunter2-a * +admit\nhunter2-hunter2-b a/b +reserve name=airflow\n" + ROOT);
        assertThat(tokens.callerOf("hunter2-hunter2-b")
                        .orElseThrow()
                        .with(Right.RESERVE)
                        .name())
                .isEqualTo("airflow");
        assertThat(tokens.callerOf("0123456789abcdef").orElseThrow().rights()).isEmpty();
        assertThat(tokens.forPeers()).isEqualTo("0123456789abcdef");
    }

    @Test
    void shouldNeedATokenForInstances() {
        assertThatThrownBy(() -> Tokens.parse("f", "0123456789abcdef a/*")).hasMessageContaining("needs a token for *");
    }
}
