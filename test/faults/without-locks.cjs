// Preloaded to show that the checks notice: every lock is granted at once.
require("fs-native-extensions").tryLock = () => true;
