import { launch } from "./launcher.js";

launch(import.meta.dirname);
