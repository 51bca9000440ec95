package io.podledger.kinds.spi;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.Messages;
import io.podledger.kinds.reader.MetaReader;
import io.podledger.kinds.reader.Typos;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.Problem;
import io.podledger.model.ProblemException;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that podledger knows of one kind: where it is served, how it is read, and what its objects contribute. It is made a rule at a time. */
public final class KindSpec<F extends Facts> {
    /** The field of a manifest in which a command puts the object that {@link #drawsOn} it, so that its reader has both. */
    public static final String TEMPLATE = "podledger.io/template";

    private final GroupKind groupKind;
    private final String version;
    private final String plural;
    private final String countKey;
    private final Class<F> factsType;
    private final Function<Field, F> reader;
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);

    private BiFunction<Meta, F, Contribution> contributing = (meta, facts) -> Contribution.NONE;

    private BiFunction<Meta, F, Timeline> timeline = (meta, facts) -> Timeline.NONE;
    private @Nullable Function<F, Submission> submission;
    private @Nullable BinaryOperator<F> succession;
    private BinaryOperator<F> application = (live, manifest) -> manifest;
    private Predicate<String> quotaKeys = key -> false;
    private final List<Join> joins = new ArrayList<>();
    private String labelSelector = "";
    private Set<String> otherVersions = Set.of();
    private Set<GroupKind> templateKinds = Set.of();
    private BiPredicate<JsonNode, JsonNode> drawsOn = (object, template) -> false;

    private KindSpec(
            GroupKind groupKind, String version, String plural, Class<F> factsType, Function<Field, F> reader) {
        this.groupKind = groupKind;
        this.version = version;
        this.plural = plural;
        this.countKey = "count/" + plural + (groupKind.group().isEmpty() ? "" : "." + groupKind.group());
        this.factsType = factsType;
        this.reader = reader;
    }

    /** A kind whose objects are stored, and mean nothing to the figures. The reader throws ProblemException for one that cannot be read. */
    public static <F extends Facts> KindSpec<F> of(
            GroupKind groupKind, String version, String plural, Class<F> factsType, Function<Field, F> reader) {
        return new KindSpec<>(groupKind, version, plural, factsType, reader);
    }

    public KindSpec<F> contributing(BiFunction<Meta, F, Contribution> rule) {
        contributing = rule;
        return this;
    }

    /** Each object defines an application. */
    public KindSpec<F> defining(BiFunction<Meta, F, Definition> rule) {
        return contributing(rule.andThen(Contribution::defining)).with(Trait.APPLICATION);
    }

    /** For {@code size} and {@code fit}. The rule throws ProblemException for an object that is not valid. */
    public KindSpec<F> submitting(Function<F, Submission> rule) {
        submission = rule;
        return this;
    }

    /** It is asked only for an object that has changed in a gap. */
    public KindSpec<F> dated(BiFunction<Meta, F, Timeline> rule) {
        timeline = rule;
        return this;
    }

    /** For an operator that does not act on every edit: from an object's last facts and its new ones, those that count. */
    public KindSpec<F> succeeding(BinaryOperator<F> rule) {
        succession = rule;
        return this;
    }

    /** Its pods are described by an object of one of those kinds. The rule says whether a manifest names that one. */
    public KindSpec<F> drawingOn(Set<GroupKind> kinds, BiPredicate<JsonNode, JsonNode> rule) {
        templateKinds = kinds;
        drawsOn = rule;
        return this;
    }

    /** From a live object and a manifest of its name, what the object is once that is applied. */
    public KindSpec<F> applying(BinaryOperator<F> rule) {
        application = rule;
        return this;
    }

    /** The keys of a quota, beside its count, that its objects count against. */
    public KindSpec<F> counting(Predicate<String> keys) {
        quotaKeys = keys;
        return this;
    }

    public KindSpec<F> joining(Join rule) {
        joins.add(rule);
        return this;
    }

    /** Its other objects mean nothing, and are many. */
    public KindSpec<F> selecting(String selector) {
        labelSelector = selector;
        return this;
    }

    /** Versions of the same form, in which a manifest may be written. */
    public KindSpec<F> alsoIn(String... versions) {
        otherVersions = Set.of(versions);
        return this;
    }

    public KindSpec<F> with(Trait trait) {
        traits.add(trait);
        return this;
    }

    public GroupKind groupKind() {
        return groupKind;
    }

    public String version() {
        return version;
    }

    public String plural() {
        return plural;
    }

    Class<F> factsType() {
        return factsType;
    }

    public Set<GroupKind> templateKinds() {
        return templateKinds;
    }

    public boolean drawsOn(JsonNode object, JsonNode template) {
        return drawsOn.test(object, template);
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    public boolean isNamespaced() {
        return !has(Trait.NAMESPACE) && !has(Trait.CLUSTER_SCOPED);
    }

    List<Join> joins() {
        return List.copyOf(joins);
    }

    /** Which of its objects ingest asks for; empty for all. */
    public String labelSelector() {
        return labelSelector;
    }

    boolean countsAgainst(String quotaKey) {
        return quotaKey.equals(countKey) || quotaKeys.test(quotaKey);
    }

    /** What the API server would refuse of a manifest, and the reader would pass over in silence. */
    public List<Problem> slipsIn(JsonNode manifest) {
        Field root = Field.watched(manifest);
        root.passOver("apiVersion", "kind", "metadata", TEMPLATE);
        root.attempt(reader);
        String stated = manifest.path("apiVersion").asText().replaceFirst(".*/", "");
        return stated.equals(version) || otherVersions.contains(stated)
                ? Typos.in(root)
                : List.of(new Problem("apiVersion", "is not a version of this kind that is known: write " + version));
    }

    KubeObject applied(KubeObject live, KubeObject manifest) {
        return factsType.isInstance(live.facts())
                ? manifest.with(application.apply(factsOf(live), factsOf(manifest)))
                : manifest;
    }

    public boolean canBeSubmitted() {
        return submission != null;
    }

    /** The key under which a ResourceQuota counts objects of this kind. */
    public String countKey() {
        return countKey;
    }

    /** Reads an object, as a flagged stub if need be. Throws ProblemException only when it has no usable name. */
    public KubeObject read(JsonNode json, String defaultNamespace) {
        return read(json, defaultNamespace, Messages.SUMMARY);
    }

    public KubeObject read(JsonNode json, String defaultNamespace, Messages messages) {
        Field root = Field.root(json, messages);
        Field metadata = root.get("metadata");
        Meta identity = MetaReader.identity(
                groupKind,
                metadata,
                name -> has(Trait.NAMESPACE)
                        ? name
                        : has(Trait.CLUSTER_SCOPED)
                                ? Names.CLUSTER_SCOPE
                                : metadata.get("namespace").fact(defaultNamespace));
        Meta meta = metadata.attempt(field -> MetaReader.read(identity, field));
        Facts facts = meta == null ? null : root.attempt(reader);
        return new KubeObject(groupKind, requireNonNullElse(meta, identity), facts, root.firstPassedOver());
    }

    /** Throws ProblemException for an object that cannot be read, or is not valid. */
    public Submission submissionOf(KubeObject object) {
        Problem problem = object.problem();
        if (problem != null) {
            throw new ProblemException(problem);
        }
        return requireNonNull(submission).apply(factsOf(object));
    }

    Contribution contributionOf(KubeObject object) {
        Contribution stated = contributing.apply(object.meta(), factsOf(object));
        return has(Trait.APPLICATION) ? stated.describedBy(object.meta()) : stated;
    }

    Timeline timelineOf(KubeObject object) {
        return timeline.apply(object.meta(), factsOf(object));
    }

    KubeObject successorOf(Supplier<KubeObject> last, KubeObject object) {
        if (succession == null || !factsType.isInstance(last.get().facts())) {
            return object;
        }
        return object.with(succession.apply(factsOf(last.get()), factsOf(object)));
    }

    private F factsOf(KubeObject object) {
        return factsType.cast(requireNonNull(object.facts()));
    }

    @Override
    public String toString() {
        return groupKind.toString();
    }
}
