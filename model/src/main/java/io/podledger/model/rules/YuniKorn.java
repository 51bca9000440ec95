package io.podledger.model.rules;

import io.podledger.model.internal.ids.YuniKornIds;

/** What the YuniKorn scheduler reads from a pod. */
public final class YuniKorn {
    public static final String APP_ID = YuniKornIds.APP_ID;

    private YuniKorn() {}
}
