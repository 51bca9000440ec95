package io.podledger.api.admission;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.kinds.declared.DeclaredKind;
import io.podledger.kinds.lws.LeaderWorkerSetFamily;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.PodSet;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import io.podledger.model.ProblemException;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.KindDeclaration;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads an AdmissionReview's request. */
final class AdmissionReviewReader {
    private AdmissionReviewReader() {}

    /** The object as it would be, if that asks for more than it did. All else is no business of the webhook's. */
    static Optional<KubeObject> in(JsonNode request, List<KindDeclaration> declared) {
        String operation = request.path("operation").asText();
        String subresource = request.path("subResource").asText();
        List<KindSpec<?>> kinds = DeclaredKind.allWith(declared);
        if (operation.equals("UPDATE") && subresource.equals("scale")) {
            return scaled(request, kinds);
        } else if (!subresource.isEmpty() || !(operation.equals("CREATE") || operation.equals("UPDATE"))) {
            return Optional.empty();
        }
        Optional<KubeObject> was = read(request, "oldObject", kinds);
        return read(request, "object", kinds)
                .filter(object -> standsAlone(object, kinds))
                .filter(object -> object.problem() == null && isActive(object))
                .filter(object -> was.filter(AdmissionReviewReader::isActive)
                        .map(earlier -> !sizeOf(object).beyond(sizeOf(earlier)).isEmpty())
                        .orElse(true));
    }

    private static Optional<KubeObject> read(JsonNode request, String field, List<KindSpec<?>> kinds) {
        JsonNode json = request.path(field);
        GroupKind stated = GroupKind.ofApiVersion(
                json.path("apiVersion").asText(), json.path("kind").asText());
        return kinds.stream()
                .filter(kind -> kind.groupKind().equals(stated))
                .findFirst()
                .map(kind -> kind.read(json, request.path("namespace").asText()));
    }

    /** With no template, it stands for the live one. */
    private static Optional<KubeObject> scaled(JsonNode request, List<KindSpec<?>> kinds) {
        long replicas = request.at("/object/spec/replicas").asLong();
        return kinds.stream()
                .filter(kind -> (kind.groupKind().group().equals("apps")
                                || kind.groupKind().equals(GroupKind.ROLLOUT))
                        && kind.plural().equals(request.at("/resource/resource").asText()))
                .filter(kind ->
                        replicas > request.at("/oldObject/spec/replicas").asLong())
                .findFirst()
                .map(kind -> kind.read(
                        request.get("object"), request.path("namespace").asText()));
    }

    /** A child's pods were judged with its parent, if that has a size. A schedule starts nothing, and its runs are judged when it makes them. */
    private static boolean standsAlone(KubeObject object, List<KindSpec<?>> kinds) {
        Stream<GroupKind> owners =
                object.meta().label(LeaderWorkerSetFamily.LABEL).isPresent()
                                && !object.meta().owners().isEmpty()
                        ? Stream.of(LeaderWorkerSetFamily.KIND)
                        : object.meta().owners().stream().map(Meta.Owner::kind);
        boolean isAChild = owners.anyMatch(owner -> kinds.stream()
                .anyMatch(kind -> kind.groupKind().equals(owner)
                        && kind.has(Trait.APPLICATION)
                        && !kind.has(Trait.SCHEDULE)
                        && !kind.has(Trait.SIZED_BY_CHILDREN)));
        return !isAChild
                && Kinds.submitterOf(object).isPresent()
                && !Kinds.has(object.kind(), Trait.SCHEDULE)
                && !Kinds.has(object.kind(), Trait.HOLDS);
    }

    private static boolean isActive(KubeObject object) {
        Definition definition = Kinds.contributionOf(object).definition();
        boolean suspended = definition != null
                && (!definition.waiting().isEmpty() || definition.state().equals("Suspended"));
        return !suspended && object.meta().deletionTimestamp() == null;
    }

    /** Nothing, where it is not known. */
    private static Amount sizeOf(KubeObject object) {
        try {
            return Kinds.submitterOf(object)
                    .map(kind -> kind.submissionOf(object).peak(PodSet::amount))
                    .orElse(Amount.NONE);
        } catch (ProblemException e) {
            return Amount.NONE;
        }
    }
}
