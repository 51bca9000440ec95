package io.podledger.kinds.spi;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.GroupKind;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.KubeObject;

/**
 * A manifest of a kind that is not followed.
 *
 * @param counts what it takes of a quota on objects
 * @param understood it is known to make no pod and no claim
 */
@Stored(tag = "OtherFacts", value = "counts understood")
@JsonTypeName("other")
public record OtherFacts(
        Amount counts,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean understood) implements SharedFacts {
    @Override
    public KindSpec<?> rulesAs(GroupKind kind) {
        return KindSpec.of(kind, "", "", OtherFacts.class, unread -> this);
    }

    public static boolean isNotUnderstood(KubeObject manifest) {
        return manifest.facts() instanceof OtherFacts other && !other.understood;
    }

    public static String doubtOf(KubeObject manifest) {
        return manifest.reference() + " may make pods or claims, and its kind is not known: see --kinds";
    }
}
