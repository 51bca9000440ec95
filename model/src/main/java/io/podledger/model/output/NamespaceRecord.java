package io.podledger.model.output;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.model.Position;
import io.podledger.model.Versioned;
import io.podledger.model.internal.Schema;
import io.podledger.model.quota.QuotaRecord;
import java.time.Instant;
import java.util.List;

/**
 * A value of the topic of namespaces.
 *
 * @param unreadable how many of its objects are flagged, and so may be missing from the figures
 */
@Schema(1)
public record NamespaceRecord(
        String cluster,
        String namespace,
        @JsonUnwrapped Figures.Capped figures,
        List<QuotaRecord> quotas,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) long unreadable,
        Instant changedAt,
        Position position)
        implements Versioned {}
