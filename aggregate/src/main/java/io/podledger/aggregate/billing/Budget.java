package io.podledger.aggregate.billing;

import com.fasterxml.jackson.annotation.JsonValue;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.amount.Consumption;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How much a team may use in each period, over all clusters. */
public record Budget(Period per, Map<Measure, BigDecimal> limits, boolean enforce) {
    public enum Period {
        WEEK,
        MONTH,
        QUARTER;

        public TimeRange around(Instant time, ZoneId zone) {
            LocalDate day = LocalDate.ofInstant(time, zone);
            LocalDate first = switch (this) {
                case WEEK -> day.with(DayOfWeek.MONDAY);
                case MONTH -> day.withDayOfMonth(1);
                case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
            };
            LocalDate next = this == WEEK ? first.plusWeeks(1) : first.plusMonths(this == MONTH ? 1 : 3);
            return new TimeRange(
                    first.atStartOfDay(zone).toInstant(),
                    next.atStartOfDay(zone).toInstant());
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public enum Measure {
        COST("cost"),
        GPU_HOURS("gpuHours"),
        CORE_HOURS("coreHours");
        private final String field;

        Measure(String field) {
            this.field = field;
        }

        @JsonValue
        public String field() {
            return field;
        }

        /** Null for a cost where there are no prices. */
        public @Nullable BigDecimal in(Consumption used) {
            return switch (this) {
                case COST -> used.cost() == null ? null : new BigDecimal(used.cost());
                case GPU_HOURS -> used.gpuHours();
                case CORE_HOURS -> used.coreHours();
            };
        }
    }
}
