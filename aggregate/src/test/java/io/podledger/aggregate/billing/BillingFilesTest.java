package io.podledger.aggregate.billing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.kinds.manifest.SettingsFile;
import io.podledger.kinds.reader.Field;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Gpus;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BillingFilesTest {
    @Test
    void shouldKeepEveryDigitOfARateThatIsNotQuoted() {
        Prices prices = SettingsFile.read(
                new ByteArrayInputStream("{currency: IDR, rates: [{cpu: 123456789.123456789012}]}".getBytes(UTF_8)),
                "f",
                "rates",
                PricesFile::read);

        assertThat(prices.rates().get(0).hourly().get("cpu")).isEqualTo("123456789.123456789012");
    }

    private static final String PRICES =
            "currency: EUR\nrates:\n  - from: 2026-07-01\n    cpu: 0.011\n    memory: 0.0000015\n";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cpu: 0.011       | cpu: 0,011             | line 4: rates[0].cpu: expected the price of an hour as a number
            cpu: 0.011       | cpu: -1                | line 4: rates[0].cpu: expected the price
            cpu: 0.011       | cpu: $0.011            | line 4: rates[0].cpu: expected the price
            cpu: 0.011       | cpu:                   | line 4: rates[0].cpu: is missing
            cpu: 0.011       | cpu: 1.0e-13           | line 4: rates[0].cpu: may have at most 12 decimals
            cpu: 0.011       | gpu: 2                 | line 4: rates[0].gpu: is no resource, such as cpu
            cpu: 0.011       | memory: 1              | line 5: memory is given twice
            cpu: 0.011       | until: 2026-07-01      | line 4: rates[0].until: must be after from
            cpu: 0.011       | storageClass: gold     | line 5: rates[0].memory: has no storage class
            cpu: 0.011       | node:                  | line 4: rates[0].node: has no label
            cpu: 0.011       | node: {a: [b, c]}      | line 4: rates[0].node.a: expected a string
            2026-07-01       | 01/07/2026             | line 3: rates[0].from: expected a date such as 2026-07-01
            2026-07-01       | 2026-02-30             | line 3: rates[0].from: expected a date such as 2026-07-01
            EUR              | euros                  | line 1: currency: expected a currency
            rates            | rate                   | line 2: rate: there is no such field
            """)
    void shouldNameTheLineOfAMistakeInThePrices(String right, String wrong, String message) {
        assertThatThrownBy(() -> read(PRICES.replace(right, wrong), PricesFile::read))
                .hasMessageStartingWith("file: " + message);
    }

    @Test
    void shouldWriteFilesThatReadAsTheSameTerms() {
        Prices prices = read(
                "{currency: USD, zone: Asia/Tokyo, rates: [{node: {a: b}, from: 2026-07-01, hourly: 40.97}, {storageClass: gold, storage: 1e-4}, {cpu: 10}]}",
                PricesFile::read);
        Teams teams = read(
                "teams: {a: [{aliases: [x]}, {namespaces: [n], until: 2026-07-01}], b: {namespaces: [n], from: 2026-07-01}}",
                file -> TeamsFile.read(file, prices.zone()));

        assertThat(PricesFile.read(Field.root(PricesFile.write(prices)))).isEqualTo(prices);
        assertThat(TeamsFile.read(Field.root(TeamsFile.write(teams)), ZoneOffset.UTC))
                .isEqualTo(teams);
        assertThat(Stream.of("14:59:59", "15:00:00")
                        .map(time -> teams.of("n", null, Instant.parse("2026-06-30T" + time + "Z"))))
                .containsExactly("a", "b");
    }

    @Test
    void shouldGiveTheCostOfAnHourFromTheCheapestToTheDearestNodeThatHasTheResources() {
        Prices prices = read(
                "{currency: EUR, rates: [{node: {t: spot}, cpu: 1}, {node: {t: tiny}, cpu: 0.1}, {cpu: 3, nvidia.com/gpu: 10}]}",
                PricesFile::read);
        Amount job = Amount.of(Amount.CPU, 2000).plus(Amount.of(Gpus.NVIDIA, 1));

        assertThat(HourlyCost.of(
                        job,
                        prices,
                        Instant.EPOCH,
                        Map.of("t=spot", job, "t=full", job, "t=tiny", Amount.of(Amount.CPU, 2000))))
                .isEqualTo(new HourlyCost("12", "16", "EUR", List.of()));
    }

    @Test
    void shouldGiveTheSameDigestToTheSamePricesHoweverTheyAreWritten() {
        String digest = read(PRICES, PricesFile::read).digest();

        assertThat(read(
                                "{\"rates\": [{\"memory\": 1.5e-6, \"cpu\": \"0.0110\", \"from\": \"2026-07-01T02:00:00+02:00\"}], \"currency\": \"eur\"}",
                                PricesFile::read)
                        .digest())
                .isEqualTo(digest);
        assertThat(read(PRICES.replace("0.011", "0.012"), PricesFile::read).digest())
                .isNotEqualTo(digest);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {aliases: [x]}       | line 3: teams.b.aliases[0]: is also given to a
            {aliases: [a]}       | line 3: teams.b.aliases[0]: is a team of its own here
            {namespaces: [old]}  | line 3: teams.b.namespaces[0]: is also given to a
            {namespaces: [ml-*]} | line 3: teams.b.namespaces[0]: expected one name
            {aliases: y1}        | line 3: teams.b.aliases: expected a list
            {alias: [z]}         | line 3: teams.b.alias: there is no such field
            """)
    void shouldNameTheLineOfAMistakeInTheTeams(String entry, String message) {
        assertThatThrownBy(() -> read(
                        "teams:\n  a: {aliases: [x], namespaces: [old]}\n  b: " + entry,
                        document -> TeamsFile.read(document, ZoneOffset.UTC)))
                .hasMessageStartingWith("file: " + message);
    }

    private static <T> T read(String text, Function<Field, T> reader) {
        return SettingsFile.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "file", "rates", reader);
    }
}
