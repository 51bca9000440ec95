package io.podledger.kinds.bcs;

import io.podledger.kinds.reader.Field;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Resources;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Map;

/** Reads the kinds of {@code bkbcs.tencent.com}, which keep everything under {@code spec} with capitalised keys. */
final class BcsReader {
    private static final BigDecimal MIB = BigDecimal.valueOf(1 << 20);
    private static final long LAST_SECOND =
            Instant.parse("9000-01-01T00:00:00Z").getEpochSecond();

    private BcsReader() {}

    static BcsApplicationFacts application(Field application) {
        Field spec = application.get("spec");
        long updated = spec.get("UpdateTime").integer(0);
        return new BcsApplicationFacts(
                spec.get("Status").fact("Staging"),
                spec.get("DefineInstances").count(0),
                updated > 0 && updated < LAST_SECOND ? Instant.ofEpochSecond(updated) : null,
                spec.get("Message").message());
    }

    static BcsTaskGroupFacts taskGroup(Field taskGroup) {
        Field spec = taskGroup.get("spec");
        Field launch = spec.get("LaunchResource");
        return new BcsTaskGroupFacts(
                spec.get("AppID").require().fact(""),
                spec.get("Status").fact("Staging"),
                spec.get("HostName").text(),
                Map.of(
                        Resources.CPU,
                        scalar(launch.get("Cpus"), BigDecimal.ONE),
                        Resources.MEMORY,
                        scalar(launch.get("Mem"), MIB),
                        "ephemeral-storage",
                        scalar(launch.get("Disk"), MIB)));
    }

    // To the nearest thousandth, or a sum of doubles such as 0.30000000000000004 would be charged 301m.
    private static Quantity scalar(Field field, BigDecimal unit) {
        if (field.isPresent()
                && !(field.json().isNumber()
                        && field.json().doubleValue() >= 0
                        && field.json().doubleValue() < 1e15)) {
            throw field.problem("expected a number from 0 to 1e15");
        }
        return new Quantity(BigDecimal.valueOf(field.json().doubleValue())
                .setScale(3, RoundingMode.HALF_UP)
                .multiply(unit));
    }
}
