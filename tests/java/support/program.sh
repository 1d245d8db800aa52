# For scripts that start a program through its own launcher, which finds the VM by JAVA_HOME or PATH.
# -showversion names the VM on standard error, so that a test can tell which one ran.
export PATH="$JAVA_HOME/bin:$PATH" JDK_JAVA_OPTIONS="-showversion $VM_FLAGS"
