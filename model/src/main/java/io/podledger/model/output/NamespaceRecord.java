package io.podledger.model.output;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.model.Position;
import io.podledger.model.Schema;
import io.podledger.model.Versioned;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value of the topic of namespaces.
 *
 * @param unreadable how many of its objects are flagged, and so may be missing from the figures
 * @param waiting what its suspended applications will ask for
 * @param refused absent while none is
 */
@Schema(1)
public record NamespaceRecord(
        String cluster,
        String namespace,
        @JsonUnwrapped Figures.Capped figures,
        List<QuotaRecord> quotas,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) long unreadable,
        Instant changedAt,
        Position position,
        Amount waiting,
        @Nullable Refused refused)
        implements Versioned {}
