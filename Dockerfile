FROM eclipse-temurin:17-jdk AS build
WORKDIR /source
COPY . .
# Of RocksDB and DuckDB, only the builds for this system.
RUN case $(uname -m) in aarch64) other='*amd64*,*linux64*' ;; *) other='*arm64*,*aarch64*' ;; esac \
 && ./mvnw -B -q -Dunchecked -Dmaven.test.skip "-Dnatives.unwanted=*win*64*,*osx*,*macos*,*musl*,$other" -pl cli -am package \
 && mkdir /dist && tar -xzf cli/target/podledger-*.tar.gz -C /dist --strip-components=1

FROM eclipse-temurin:17-jre
COPY --from=build /dist /opt/podledger
# A first run leaves a class archive, which shortens every start.
RUN timeout --foreground 40 /opt/podledger/bin/podledger up --demo; \
    timeout 120 sh -c 'until [ -f /opt/podledger/classes.jsa ]; do sleep 1; done'
# Group 0 too, for clusters that choose the UID.
RUN mkdir -m 775 /data && chown 10001:0 /data
ENV PATH=/opt/podledger/bin:$PATH XDG_STATE_HOME=/data JAVA_OPTS=-XX:MaxRAMPercentage=50 MALLOC_ARENA_MAX=2
USER 10001:10001
EXPOSE 8080
ENTRYPOINT ["podledger"]
CMD ["--help"]
