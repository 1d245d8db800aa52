# Kiln over a stock JDK image, of release 17, 21 or 25, with bash and glibc 2.34 or later. See docs/installing.md.
#
#     tools/package --tarball
#     podman build --tag kiln --build-arg BASE=docker.io/library/eclipse-temurin:21-jre .
ARG BASE=docker.io/library/eclipse-temurin:25
FROM ${BASE}

ARG TARBALL=build/kiln-*-linux-x86_64.tar.gz
ADD ${TARBALL} /opt/
# The JAVA_HOME is made now, so that a container may run as any user, on a read-only root.
RUN mv /opt/kiln-* /opt/kiln && /opt/kiln/lib/kiln/tools/make-jdk "$JAVA_HOME" /opt/kiln/lib/kiln

ENV JAVA_HOME=/opt/kiln/lib/kiln/jdk
ENV PATH=/opt/kiln/lib/kiln/jdk/bin:/opt/kiln/bin:$PATH
RUN java -version
