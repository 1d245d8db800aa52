# For scripts that test agents. Makes agent.jar, a bare manifest that names the class $1 of the class path.
agent_jar() {
    printf '%s\n' "Premain-Class: $1" "Can-Redefine-Classes: true" "Can-Retransform-Classes: true" "${@:2}" > manifest
    "$STOCK_HOME/bin/jar" -J-XX:TieredStopAtLevel=1 --create --file agent.jar --manifest manifest
}

# Runs a class of the test under that agent.
run_with_agent() {
    # shellcheck disable=SC2086
    "$JAVA" $VM_FLAGS -XX:+IgnoreUnrecognizedVMOptions -javaagent:agent.jar -cp "$CLASSES" "$@"
}
