package io.podledger.kinds.spi;

/** What the core must know of a kind before it has read an object, or when it cannot read one. */
public enum Trait {
    /** Its objects hold resources, so while it is not followed, what is held is not known. */
    HOLDS,
    /** What its objects hold is storage or devices, and no pod. */
    CLAIM,
    /** Its objects are in no namespace. Every partition has them, under a name that no namespace can have. */
    CLUSTER_SCOPED,
    /** Its objects give the room that pods are placed in. */
    SUPPLIES,
    /** Each object is an application, also one that cannot be read. */
    APPLICATION,
    /** Its objects declare resources for pods that do not exist yet. */
    DECLARES,
    /** Its applications have runs that end. */
    RUNS,
    /** Its objects seldom tell their size, so what they make is judged by itself. */
    SIZED_BY_CHILDREN,
    /** A file of kinds may declare it too, and that entry is passed over. */
    DECLARABLE,
    /** Its objects start runs that stand alone, so its children form no tree under it. */
    SCHEDULE,
    /** Its objects are the namespaces themselves. */
    NAMESPACE
}
