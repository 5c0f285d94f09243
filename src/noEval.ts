// Imported first in the page and its workers. Zod would try `new Function`, which the content security
// policy refuses and reports.
import { z } from 'zod';

z.config({ jitless: true });
