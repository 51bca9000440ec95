package io.podledger.e2e.support;

import io.podledger.cli.service.DataDir;
import io.podledger.cli.service.EmbeddedBroker;
import io.podledger.cli.service.Kafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** A broker with SASL_SSL, whose users may do what the manual says that they need, and no more. */
public final class SecuredKafka implements AutoCloseable {
    private static final List<String> USERS = List.of("ingest", "serve", "writeback", "reader");
    private static final Pattern ACL_ROW =
            Pattern.compile("(?m)^\\| `(\\w+)` \\| (topic|group|transactional id) `([\\w.*-]+)` \\| ([\\w, ]+) \\|$");

    private final EmbeddedBroker broker;
    private final String address = "127.0.0.1:" + Shell.freePorts(1);
    private final Path certificate;

    public SecuredKafka(Path certificate, Path key) throws Exception {
        this.certificate = certificate;
        String chain = Files.readString(certificate);
        String pem = Files.readString(key);
        broker = new EmbeddedBroker(DataDir.open(Shell.directory("secured-kafka")), config -> {
            Stream.of("listeners", "advertised.listeners")
                    .forEach(name -> config.put(name, config.get(name) + ",SASL_SSL://" + address));
            config.put(
                    "listener.security.protocol.map",
                    config.get("listener.security.protocol.map") + ",SASL_SSL:SASL_SSL");
            config.put("ssl.keystore.type", "PEM");
            config.put("ssl.keystore.certificate.chain", chain);
            config.put("ssl.keystore.key", pem);
            config.put("sasl.enabled.mechanisms", "PLAIN");
            config.put(
                    "listener.name.sasl_ssl.plain.sasl.jaas.config",
                    "org.apache.kafka.common.security.plain.PlainLoginModule required "
                            + USERS.stream()
                                    .map(user -> "user_" + user + "=\"hunter2-" + user + "\"")
                                    .collect(Collectors.joining(" "))
                            + ";");
            config.put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
            config.put("super.users", "User:ANONYMOUS");
        });
        List<AclBinding> acls = ACL_ROW.matcher(Files.readString(Path.of("../docs/operations.md")))
                .results()
                .flatMap(SecuredKafka::bindings)
                .toList();
        try (Admin admin = Admin.create(Kafka.at(broker.address().toString()))) {
            admin.createAcls(acls).all().get();
        }
    }

    private static Stream<AclBinding> bindings(MatchResult row) {
        var resource = new ResourcePattern(
                ResourceType.fromString(row.group(2).replace(' ', '_')),
                row.group(3).replace("*", ""),
                row.group(3).endsWith("*") ? PatternType.PREFIXED : PatternType.LITERAL);
        return Stream.of(row.group(4).split(", ", -1))
                .map(operation -> new AclBinding(
                        resource,
                        new AccessControlEntry(
                                "User:" + row.group(1),
                                "*",
                                AclOperation.fromString(operation.replace("DescribeConfigs", "describe_configs")),
                                AclPermissionType.ALLOW)));
    }

    public void forbid(String user, AclOperation operation, String topicPrefix) throws Exception {
        try (Admin admin = Admin.create(Kafka.at(broker.address().toString()))) {
            admin.createAcls(List.of(new AclBinding(
                            new ResourcePattern(ResourceType.TOPIC, topicPrefix, PatternType.PREFIXED),
                            new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.DENY))))
                    .all()
                    .get();
        }
    }

    public String address() {
        return address;
    }

    /** A file for --kafka-config. */
    public Path properties(String user, String password) throws IOException {
        return Files.writeString(Shell.directory("kafka-" + user).resolve("client.properties"), """
                security.protocol=SASL_SSL
                sasl.mechanism=PLAIN
                sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="%s" password=%s;
                ssl.truststore.type=PEM
                ssl.truststore.location=%s
                acks=all
                """.formatted(
                        user, password, certificate));
    }

    public Path properties(String user) throws IOException {
        return properties(user, "\"hunter2-" + user + "\"");
    }

    @Override
    public void close() {
        broker.close();
    }
}
