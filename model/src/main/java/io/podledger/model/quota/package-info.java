/** ResourceQuota and LimitRange, as the API server's admission applies them. */
@NullMarked
package io.podledger.model.quota;

import org.jspecify.annotations.NullMarked;
