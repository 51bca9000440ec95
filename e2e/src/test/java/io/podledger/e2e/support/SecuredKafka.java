package io.podledger.e2e.support;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.cli.process.DataDir;
import io.podledger.kafka.Kafka;
import io.podledger.kafka.broker.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialAlteration;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** A broker with SASL_SSL that someone else runs: it has the topics and ACLs that {@code topics --print} asks for, and no more. */
public final class SecuredKafka implements AutoCloseable {

    private final EmbeddedBroker broker;
    private final Admin admin;
    private final String address = "127.0.0.1:" + Shell.freePorts(1);
    private final Path certificate;

    public SecuredKafka(Path certificate, Path key) throws Exception {
        this.certificate = certificate;
        String chain = Files.readString(certificate);
        String pem = Files.readString(key);
        broker = DataDir.open(Shell.directory("secured-kafka")).startBroker(config -> {
            Stream.of("listeners", "advertised.listeners")
                    .forEach(name -> config.put(name, config.get(name) + ",SASL_SSL://" + address));
            config.put(
                    "listener.security.protocol.map",
                    config.get("listener.security.protocol.map") + ",SASL_SSL:SASL_SSL");
            config.put("ssl.keystore.type", "PEM");
            config.put("ssl.keystore.certificate.chain", chain);
            config.put("ssl.keystore.key", pem);
            config.put("sasl.enabled.mechanisms", "SCRAM-SHA-512,PLAIN");
            // Kafka refuses the SCRAM of a librdkafka as old as Debian's.
            config.put(
                    "listener.name.sasl_ssl.plain.sasl.jaas.config",
                    "org.apache.kafka.common.security.plain.PlainLoginModule required user_consumer=\"hunter2-consumer\";");
            config.put(
                    "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config",
                    "org.apache.kafka.common.security.scram.ScramLoginModule required;");
            config.put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
            config.put("super.users", "User:ANONYMOUS");
        });
        admin = Admin.create(Kafka.at(broker.address()));
        JsonNode needs = Product.run("topics --print -o json").json();
        admin.alterUserScramCredentials(needs.findValuesAsText("user").stream()
                        .distinct()
                        .<UserScramCredentialAlteration>map(user -> new UserScramCredentialUpsertion(
                                user, new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), "hunter2-" + user))
                        .toList())
                .all()
                .get();
        admin.createAcls(needs.get("acls")
                        .valueStream()
                        .flatMap(SecuredKafka::bindings)
                        .toList())
                .all()
                .get();
        create(needs.get("topics").valueStream().map(SecuredKafka::topicOf).toList());
    }

    public static NewTopic topicOf(JsonNode printed) {
        return new NewTopic(
                        printed.get("name").asText(), printed.get("partitions").asInt(), (short) 1)
                .configs(printed.get("config")
                        .propertyStream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, setting -> setting.getValue().asText())));
    }

    public void create(List<NewTopic> topics) throws Exception {
        admin.createTopics(topics).all().get();
    }

    private static Stream<AclBinding> bindings(JsonNode acl) {
        var resource = new ResourcePattern(
                ResourceType.valueOf(constant(acl.get("type"))),
                acl.get("name").asText(),
                acl.get("prefixed").asBoolean() ? PatternType.PREFIXED : PatternType.LITERAL);
        return acl.get("operations")
                .valueStream()
                .map(operation -> new AclBinding(
                        resource,
                        new AccessControlEntry(
                                "User:" + acl.get("user").asText(),
                                "*",
                                AclOperation.valueOf(constant(operation)),
                                AclPermissionType.ALLOW)));
    }

    private static String constant(JsonNode name) {
        return name.asText().replaceAll("(?<=.)(?=[A-Z])", "_").toUpperCase(Locale.ROOT);
    }

    public String address() {
        return address;
    }

    /** The Secret of a KafkaUser, mounted. */
    public static Path userSecret(String user, Path directory) throws IOException {
        Files.writeString(Files.createDirectories(directory).resolve("password"), "hunter2-" + user);
        return Files.writeString(directory.resolve("sasl.jaas.config"), login(user, "\"hunter2-" + user + "\""));
    }

    private static String login(String user, String password) {
        return "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"%s\" password=%s;"
                .formatted(user, password);
    }

    /** A file for --kafka-config. */
    public Path properties(String user, String password) throws IOException {
        return Files.writeString(Shell.directory("kafka-" + user).resolve("client.properties"), """
            security.protocol=SASL_SSL
            sasl.mechanism=SCRAM-SHA-512
            sasl.jaas.config=%s
            ssl.truststore.type=PEM
            ssl.truststore.location=%s
            acks=all
            """.formatted(
                        login(user, password), certificate));
    }

    public Path properties(String user) throws IOException {
        return properties(user, "\"hunter2-" + user + "\"");
    }

    /** The options of a command that signs in as that user. */
    public String flags(String user) throws IOException {
        return " --bootstrap-server " + address + " --kafka-config " + properties(user);
    }

    @Override
    public void close() {
        admin.close();
        broker.close();
    }
}
