package io.podledger.model.facts;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Recent;
import io.podledger.model.Stored;
import io.podledger.model.amount.Quantity;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The spec of a pod, or of a template for pods.
 *
 * @param resources the pod-level resources
 * @param activeDeadline whether {@code activeDeadlineSeconds} is set
 */
@Stored("""
        containers initContainers resources overhead priorityClassName activeDeadline crossNamespaceAffinity
        schedulerName extras""")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record PodSpec(
        List<Container> containers,
        List<Container> initContainers,
        @Nullable Resources resources,
        Map<String, Quantity> overhead,
        @Nullable String priorityClassName,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean activeDeadline,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean crossNamespaceAffinity,
        @Nullable String schedulerName,
        @Nullable PodExtras extras) {

    public static final PodSpec EMPTY =
            new PodSpec(List.of(), List.of(), null, Map.of(), null, false, false, null, null);

    private static final Recent<PodSpec, PodSpec> SHARED = new Recent<>(1024, spec -> spec);

    /** An equal one that is already kept, if there is one: the pods of one application mostly have the same. */
    public PodSpec shared() {
        return isSmall() ? SHARED.get(this) : this;
    }

    /** Small enough to be worth remembering: a tenant can make one as large as an event. */
    public boolean isSmall() {
        int entries = overhead.size() + (resources == null ? 0 : resources.size());
        for (List<Container> list : List.of(containers, initContainers)) {
            for (Container container : list) {
                entries += 1 + container.resources().size();
            }
        }
        entries += placement().selector().size()
                + placement().tolerations().size()
                + placement().anyOf().stream().mapToInt(List::size).sum();
        return entries
                        + allExtras().volumes().size()
                        + allExtras().deviceTemplates().size()
                <= 32;
    }

    public Stream<Container> allContainers() {
        return Stream.concat(initContainers.stream(), containers.stream());
    }

    public PodSpec with(List<Container> apps, List<Container> inits, @Nullable Resources podLevel) {
        return new PodSpec(
                apps,
                inits,
                podLevel,
                overhead,
                priorityClassName,
                activeDeadline,
                crossNamespaceAffinity,
                schedulerName,
                extras);
    }

    /** With what is set outside a template, where that is set. */
    public PodSpec scheduled(@Nullable String priorityClass, @Nullable String scheduler, boolean crossNamespace) {
        return new PodSpec(
                containers,
                initContainers,
                resources,
                overhead,
                priorityClass == null ? priorityClassName : priorityClass,
                activeDeadline,
                crossNamespace || crossNamespaceAffinity,
                scheduler == null ? schedulerName : scheduler,
                extras);
    }

    public PodSpec mapResources(UnaryOperator<Resources> change) {
        UnaryOperator<Container> each = container -> container.with(change.apply(container.resources()));
        return with(
                containers.stream().map(each).toList(),
                initContainers.stream().map(each).toList(),
                resources);
    }

    public PodExtras allExtras() {
        return extras == null ? PodExtras.NONE : extras;
    }

    public Placement placement() {
        return requireNonNullElse(allExtras().placement(), Placement.ANYWHERE);
    }

    /** With a claim of each of those templates for each pod. */
    public PodSpec withVolumes(List<Volume> more) {
        return with(allExtras().with(more));
    }

    public PodSpec with(PodExtras changed) {
        return new PodSpec(
                containers,
                initContainers,
                resources,
                overhead,
                priorityClassName,
                activeDeadline,
                crossNamespaceAffinity,
                schedulerName,
                changed.equals(PodExtras.NONE) ? null : changed);
    }

    public PodSpec withOverhead(Map<String, Quantity> added) {
        return new PodSpec(
                containers,
                initContainers,
                resources,
                added,
                priorityClassName,
                activeDeadline,
                crossNamespaceAffinity,
                schedulerName,
                extras);
    }
}
