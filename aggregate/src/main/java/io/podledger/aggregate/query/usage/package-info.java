/** What namespaces, applications, pods, teams and nodes hold now. */
@NullMarked
package io.podledger.aggregate.query.usage;

import org.jspecify.annotations.NullMarked;
