// The part of every page's header that needs a script.

import { byId } from "./dom.js";
import { languageSwitch } from "./language.js";

byId("top").append(languageSwitch());
