// Generated from /openapi.json by `npm run client`. Do not edit.

export interface paths {
    "/healthz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Whether the process answers */
        get: operations["checkAlive"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/readyz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Whether to send this proxy traffic: its lists work. It stays ready while a database is down, as its peers do no better. */
        get: operations["checkReady"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Metrics, in Prometheus's text format
         * @description Roles: app, monitor, admin.
         */
        get: operations["readMetrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/photos": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Look photos up by their ids, or by key
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["findPhotos"];
        put?: never;
        /**
         * Create a photo, or an array of them. The same user and key again give 200 and the stored photo.
         * @description Roles: app, admin.
         */
        post: operations["addPhoto"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/photos/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read a photo
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["getPhoto"];
        put?: never;
        post?: never;
        /**
         * Delete a photo and its votes
         * @description Roles: app, admin.
         */
        delete: operations["deletePhoto"];
        options?: never;
        head?: never;
        /**
         * Change, hide or unhide a photo, with a JSON merge patch
         * @description Roles: app, moderator, admin.
         */
        patch: operations["patchPhoto"];
        trace?: never;
    };
    "/v1/photos/{id}/tags/{tag}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Give a photo one more tag, and leave its others alone
         * @description Roles: app, admin.
         */
        put: operations["addTag"];
        post?: never;
        /**
         * Take one tag off a photo, if it has it. Only this withdraws a photo from a contest.
         * @description Roles: app, admin.
         */
        delete: operations["removeTag"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/photos/{id}/votes/{voter}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read a vote
         * @description Roles: app, moderator, admin.
         */
        get: operations["getVote"];
        /**
         * Cast or change a vote
         * @description Roles: app, admin.
         */
        put: operations["castVote"];
        post?: never;
        /**
         * Remove a vote, if there is one
         * @description Roles: app, admin.
         */
        delete: operations["removeVote"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/votes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Cast many votes. Each succeeds or fails alone. A tag in the query is for those that name none.
         * @description Roles: app, admin.
         */
        post: operations["castVotes"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/photos/{id}/votes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a photo's votes, by voter or newest first
         * @description Roles: app, moderator, admin.
         */
        get: operations["listPhotoVotes"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/photos/{id}/rank": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The standing of a photo
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["getRank"];
        put?: never;
        /**
         * GET /v1/photos/{id}/rank, for a query that is too long for a URL
         * @description Roles: read, app, moderator, admin.
         */
        post: operations["getRankByBody"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/ranks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * The standings of many photos, in the order asked
         * @description Roles: read, app, moderator, admin.
         */
        post: operations["getRanks"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/rank": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The standing that one more photo with this rating would have
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["getRankOfRating"];
        put?: never;
        /**
         * GET /v1/rank, for a query that is too long for a URL
         * @description Roles: read, app, moderator, admin.
         */
        post: operations["getRankOfRatingByBody"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/histogram": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Counts by rating, in equal buckets. Each holds its "from" but not its "to"; the last holds both.
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["getHistogram"];
        put?: never;
        /**
         * GET /v1/histogram, for a query that is too long for a URL
         * @description Roles: read, app, moderator, admin.
         */
        post: operations["getHistogramByBody"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/top": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The photos of a board, best first; inside a tie, oldest first
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["listTop"];
        put?: never;
        /**
         * GET /v1/top, for a query that is too long for a URL
         * @description Roles: read, app, moderator, admin.
         */
        post: operations["listTopByBody"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/pages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Many pages and windows. Each succeeds or fails alone.
         * @description Roles: read, app, moderator, admin.
         */
        post: operations["listPages"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/latest": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Photos, newest first
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["listLatest"];
        put?: never;
        /**
         * GET /v1/latest, for a query that is too long for a URL
         * @description Roles: read, app, moderator, admin.
         */
        post: operations["listLatestByBody"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/photos/{id}/around": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A window of the ranking with this photo in the middle. It is empty for a photo with no rank.
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["listAround"];
        put?: never;
        /**
         * GET /v1/photos/{id}/around, for a query that is too long for a URL
         * @description Roles: read, app, moderator, admin.
         */
        post: operations["listAroundByBody"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/next": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Photos for a voter to rate, fewest votes first: not their own, and with no vote of theirs
         * @description Roles: app, moderator, admin.
         */
        get: operations["listNext"];
        put?: never;
        /**
         * GET /v1/next, for a query that is too long for a URL
         * @description Roles: app, moderator, admin.
         */
        post: operations["listNextByBody"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The photographers' ranking; inside a tie, by name
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["listUsers"];
        put?: never;
        /**
         * GET /v1/users, for a query that is too long for a URL
         * @description Roles: read, app, moderator, admin.
         */
        post: operations["listUsersByBody"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user}/rank": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A user's place in the photographers' ranking
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["getUserRank"];
        put?: never;
        /**
         * GET /v1/users/{user}/rank, for a query that is too long for a URL
         * @description Roles: read, app, moderator, admin.
         */
        post: operations["getUserRankByBody"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/ranks/users": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * The places of many users in the photographers' ranking, in the order asked
         * @description Roles: read, app, moderator, admin.
         */
        post: operations["getUserRanks"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The totals of a user's photos
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["getUser"];
        put?: never;
        post?: never;
        /**
         * Start a task that deletes a user's photos and votes
         * @description Roles: app, moderator, admin.
         */
        delete: operations["eraseUser"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user}/photos": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A user's photos, newest first, or by rating with the unrated ones last
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["listUserPhotos"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user}/votes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The votes that a user cast, newest first
         * @description Roles: app, moderator, admin.
         */
        get: operations["listUserVotes"];
        put?: never;
        post?: never;
        /**
         * Start a task that removes the votes that a user has cast: all, or those in a span of time
         * @description Roles: app, moderator, admin.
         */
        delete: operations["voidUserVotes"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user}/votes/count": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * How many votes a user has cast: in all, or in a span of time
         * @description Roles: app, moderator, admin.
         */
        get: operations["countUserVotes"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tags": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The tags that have photos or a contest, by name or largest first
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["listTags"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tags/{tag}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read a tag. One that is not in use has no photos.
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["getTag"];
        /**
         * Make a tag a contest, or change it. A field that is left out stays, and null gives it its default.
         * @description Roles: app, admin.
         */
        put: operations["setContest"];
        post?: never;
        /**
         * Start a task that takes a tag off every photo, and deletes a contest's rules, votes and results
         * @description Roles: admin.
         */
        delete: operations["deleteTag"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tags/{tag}/results": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A closed contest's stored results, best first
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["getResults"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tags/{tag}/recount": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Who would drop out of the results in a recount. It stores none.
         * @description Roles: app, moderator, admin.
         */
        get: operations["previewRecount"];
        put?: never;
        /**
         * Store the next version of the results, from the votes as they now stand. Gives its first page.
         * @description Roles: app, moderator, admin.
         */
        post: operations["recount"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tags/{tag}/merge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Start a task that replaces a tag with another on every photo, hidden ones too
         * @description Roles: app, admin.
         */
        post: operations["mergeTag"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/charts/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The places of a chart's edition, by default the last
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["getChart"];
        /**
         * Make a chart, or replace its definition. Its editions stay.
         * @description Roles: app, admin.
         */
        put: operations["putChart"];
        post?: never;
        /**
         * Delete a chart and its editions, if there is one
         * @description Roles: app, admin.
         */
        delete: operations["deleteChart"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/charts/{name}/editions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A chart's editions, newest first
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["listEditions"];
        put?: never;
        /**
         * Make an edition now, which reflects every write acknowledged so far. Gives its first page.
         * @description Roles: app, admin.
         */
        post: operations["publishChart"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/charts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The charts, by name. A read key is not shown a query's user and notUser.
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["listCharts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/photos/{id}/charts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The charts that a photo has been on, by name
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["listPhotoCharts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/feed/readers/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read a reader
         * @description Roles: app, admin.
         */
        get: operations["getReader"];
        /**
         * Make a reader. One that exists stays as it is, unless it is reset.
         * @description Roles: app, admin.
         */
        put: operations["putReader"];
        post?: never;
        /**
         * Delete a reader, if there is one
         * @description Roles: app, admin.
         */
        delete: operations["deleteReader"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/feed/readers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the readers, each with its lag
         * @description Roles: app, admin.
         */
        get: operations["listReaders"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/feed/readers/{name}/records": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read the records after a reader's checkpoint
         * @description Roles: app, admin.
         */
        get: operations["readRecords"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/feed/readers/{name}/ack": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Move a reader's checkpoint forward
         * @description Roles: app, admin.
         */
        post: operations["ackRecords"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/feed": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Add a record of your own. A key that the feed holds adds nothing.
         * @description Roles: app, admin.
         */
        post: operations["postMessage"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/queues/{queue}/tasks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a queue's tasks, by status and then oldest first
         * @description Roles: app, admin.
         */
        get: operations["listTasks"];
        put?: never;
        /**
         * Add a task, or an array of them. A key that the queue holds gives the stored task.
         * @description Roles: app, admin.
         */
        post: operations["enqueue"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/queues/{queue}/claim": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lease the oldest tasks that are due
         * @description Roles: app, admin.
         */
        post: operations["claimTasks"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tasks/{id}/complete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Mark a task as done
         * @description Roles: app, admin.
         */
        post: operations["completeTask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tasks/complete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Mark many tasks as done. Each succeeds or fails alone.
         * @description Roles: app, admin.
         */
        post: operations["completeTasks"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tasks/{id}/fail": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * End an attempt with an error
         * @description Roles: app, admin.
         */
        post: operations["failTask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tasks/{id}/extend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Renew a lease from now, and store progress
         * @description Roles: app, admin.
         */
        post: operations["extendTask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tasks/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Cancel a pending or running task
         * @description Roles: app, admin.
         */
        post: operations["cancelTask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tasks/{id}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Make a failed, cancelled or delayed task due now, with all its attempts again
         * @description Roles: app, admin.
         */
        post: operations["retryTask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tasks/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read a task
         * @description Roles: app, moderator, admin.
         */
        get: operations["getTask"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/queues": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the queues, with their counts of tasks
         * @description Roles: app, admin.
         */
        get: operations["listQueues"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/status": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The health, size and lag of every part
         * @description Roles: monitor, admin.
         */
        get: operations["getStatus"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/key": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The role of the caller's key, and the cluster's scale
         * @description Roles: read, app, moderator, admin.
         */
        get: operations["getKey"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/tasks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * What the cluster's own tasks are doing, and how the last of each kind ended
         * @description Roles: admin.
         */
        get: operations["getTaskOverview"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/hidden": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The hidden photos, newest first
         * @description Roles: moderator, admin.
         */
        get: operations["listHidden"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/verify": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Start a task that compares everything derived with a recount
         * @description Roles: admin.
         */
        post: operations["verify"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/rebuild": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Start a task that repairs whatever differs from a recount
         * @description Roles: admin.
         */
        post: operations["rebuild"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/config": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read the cluster's settings
         * @description Roles: admin.
         */
        get: operations["getConfig"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Change some settings. A prior comes with the task that re-rates every photo.
         * @description Roles: admin.
         */
        patch: operations["patchConfig"];
        trace?: never;
    };
    "/v1/admin/shards/{name}/url": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Say where a shard is, after a failover
         * @description Roles: admin.
         */
        put: operations["setShardUrl"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/shards": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Add a shard, and start to move its share of the slots to it
         * @description Roles: admin.
         */
        post: operations["addShard"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/shards/{name}/drain": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Start to move all of a shard's slots away, and then remove it
         * @description Roles: admin.
         */
        post: operations["drainShard"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/rebalance": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The move that is running or waiting, with its progress
         * @description Roles: admin.
         */
        get: operations["getRebalance"];
        put?: never;
        /**
         * Start to move slots until each shard has its share
         * @description Roles: admin.
         */
        post: operations["rebalance"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/rebalance/abort": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Stop every move. Slots that have moved stay where they are.
         * @description Roles: admin.
         */
        post: operations["abortRebalance"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** Action */
        Action: {
            /** @enum {string} */
            kind: "add" | "drain" | "keep" | "rebalance" | "abort" | "verify" | "rebuild" | "retry" | "cancel";
            shard?: string;
            task?: number;
        };
        /** BriefPhoto */
        BriefPhoto: {
            /** @example 8edd-1 */
            id: string;
            /** @description From 1 to 5, with at most four decimals */
            rating: number | null;
            votes: number;
            rank: number | null;
        };
        /** Chart */
        Chart: {
            name: string;
            cron: string | null;
            timeZone: string;
            size: number;
            /** @description As for /v1/top. since may also be "previous", the time of the edition before */
            query: {
                /**
                 * @description By rating, unless it is given
                 * @enum {string}
                 */
                sort?: "rating" | "votes" | "points" | "hot" | "confidence" | "random";
                /** @description Only those with at least this many votes */
                minVotes?: number;
                /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                tag?: string | string[];
                /** @description Only photos with at least one of these tags */
                anyTag?: string | string[];
                /** @description Only photos with none of these tags */
                notTag?: string | string[];
                /** @description Only photos by one of these users */
                user?: string | number | (string | number)[];
                /** @description Only photos by none of these users */
                notUser?: string | number | (string | number)[];
                /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                since?: string;
                /** @description Only photos added before then: a time, or a date in UTC */
                until?: string;
                /**
                 * @description With asc, the list runs from its end, with the same ranks
                 * @enum {string}
                 */
                order?: "desc" | "asc";
            };
            /**
             * Format: date-time
             * @description When the next scheduled edition is due
             */
            nextAt: string | null;
            /** @description The last edition */
            edition: number | null;
            /**
             * Format: date-time
             * @description When that was made
             */
            at: string | null;
        };
        /** ChartPlace */
        ChartPlace: {
            rank: number;
            /** @description In the edition before, or null for a newcomer */
            previousRank: number | null;
            /** @example 8edd-1 */
            id: string;
            /** @description From 1 to 5, with at most four decimals */
            rating: number | null;
            votes: number;
            points: number;
            /** @description The photo as it is now, or null once it is hidden or gone */
            photo: components["schemas"]["Photo"] | null;
        };
        /**
         * ChartRecord
         * @description An edition of a chart has been stored. `at` is the edition's time
         */
        ChartRecord: {
            position: number;
            /** Format: date-time */
            at: string;
            /** @enum {string} */
            type: "chart.published";
            chart: string;
            edition: number;
        };
        /**
         * ContestRecord
         * @description A version of a contest's results has been stored
         */
        ContestRecord: {
            position: number;
            /** Format: date-time */
            at: string;
            /** @enum {string} */
            type: "contest.closed";
            tag: string;
            version: number;
            /** Format: date-time */
            closedAt: string;
        };
        /** Edition */
        Edition: {
            items: components["schemas"]["ChartPlace"][];
            /** @description The cursor of the next page, or null on the last */
            next: string | null;
            edition: number;
            /** Format: date-time */
            at: string;
            /** @description Its places */
            total: number;
        };
        /** EditionSummary */
        EditionSummary: {
            edition: number;
            /** Format: date-time */
            at: string;
            /** @description Its places */
            total: number;
        };
        /**
         * EntryRecord
         * @description A photo's figures in a contest that has its own votes
         */
        EntryRecord: {
            position: number;
            /** Format: date-time */
            at: string;
            /** @enum {string} */
            type: "entry.rated";
            tag: string;
            /** @example 8edd-1 */
            photo: string;
            user: string;
            /** @description From 1 to 5, with at most four decimals */
            rating: number | null;
            /** @description From 1 to 5, with at most four decimals */
            previousRating: number | null;
            /** @description From 1 to 5, with at most four decimals */
            average: number | null;
            votes: number;
        };
        /** MessageRecord */
        MessageRecord: {
            position: number;
            /** Format: date-time */
            at: string;
            /** @enum {string} */
            type: "message";
            key: string | null;
            message: unknown;
        };
        /** NewPhoto */
        NewPhoto: {
            /** @description Text, compared exactly. An integer means its decimal text. */
            user: string | number;
            /** @description Text, compared exactly. An integer means its decimal text. */
            key?: string | number | null;
            title?: string | null;
            url?: string | null;
            meta?: {
                [key: string]: unknown;
            } | null;
            tags?: string[] | null;
            /** Format: date-time */
            addedAt?: string;
            /** @description Counts as that many anonymous votes with that score */
            base?: {
                /** @description From 1 to 5, with at most four decimals */
                rating: number;
                /** @description 1 by default */
                votes?: number;
            } | null;
        };
        /** Photo */
        Photo: {
            /** @example 8edd-1 */
            id: string;
            user: string;
            key: string | null;
            title: string | null;
            url: string | null;
            meta: {
                [key: string]: unknown;
            };
            tags: string[];
            hidden: boolean;
            /** Format: date-time */
            addedAt: string;
            /** @description From 1 to 5, with at most four decimals */
            rating: number | null;
            /** @description From 1 to 5, with at most four decimals */
            previousRating: number | null;
            /** @description From 1 to 5, with at most four decimals */
            average: number | null;
            votes: number;
            rank: number | null;
            /** @description The exact sum of its scores. A base counts as its rating times its votes */
            points: number;
            /** @description For each whole score on the scale, how many votes round to it */
            stars: number[];
            /** @description Counts as that many anonymous votes with that score */
            base?: {
                /** @description From 1 to 5, with at most four decimals */
                rating: number;
                votes: number;
            };
            /** @description The score of the voter in the query */
            score?: number | null;
        };
        /** PhotoChart */
        PhotoChart: {
            chart: string;
            bestRank: number;
            /**
             * Format: date-time
             * @description When it first had that rank
             */
            bestAt: string;
            /** @description How many editions it is in */
            editions: number;
        };
        /** PhotoRecord */
        PhotoRecord: {
            position: number;
            /** Format: date-time */
            at: string;
            /** @enum {string} */
            type: "photo.added" | "photo.changed" | "photo.rated" | "photo.deleted";
            /** @example 8edd-1 */
            photo: string;
            user: string;
            key: string | null;
            /** @description From 1 to 5, with at most four decimals */
            rating: number | null;
            /** @description From 1 to 5, with at most four decimals */
            previousRating: number | null;
            /** @description From 1 to 5, with at most four decimals */
            average: number | null;
            votes: number;
            hidden: boolean;
            /** @description Empty for a photo that is hidden or deleted */
            tags: string[];
        };
        /** Plan */
        Plan: {
            /** @description Send it as "plan" to start this plan and no other */
            id: string;
            /** @description How many slots move */
            slots: number;
            moves: {
                /** @description The first slot */
                from: number;
                /** @description The slot after the last */
                to: number;
                source: string;
                target: string;
            }[];
            /** @description The shards that leave the cluster at the end */
            removes: string[];
            shards: {
                name: string;
                weight: number;
                slots: number;
                slotsAfter: number;
            }[];
        };
        /** PlannedMove */
        PlannedMove: {
            plan: components["schemas"]["Plan"];
            /** Task */
            task: {
                id: number;
                queue: string;
                key: string | null;
                content: unknown;
                /** @enum {string} */
                status: "pending" | "running" | "done" | "failed" | "cancelled";
                /** @description Rises with every claim */
                attempt: number;
                maxAttempts: number;
                progress: unknown;
                result: unknown;
                error: string | null;
                /** Format: date-time */
                createdAt: string;
                /** Format: date-time */
                runAt: string;
                /** Format: date-time */
                leaseUntil: string | null;
                /** Format: date-time */
                finishedAt: string | null;
            } | null;
        };
        /**
         * Problem
         * @description An RFC 9457 problem document
         */
        Problem: {
            type: string;
            title: string;
            status: number;
            /** @enum {string} */
            code: "invalid" | "unauthorized" | "forbidden" | "not_found" | "conflict" | "photo_hidden" | "own_photo" | "contest_closed" | "contest_rule" | "contest_open" | "stale_attempt" | "stale_epoch" | "busy" | "feed_gone" | "too_large" | "unsupported_media_type" | "rate_limited" | "internal" | "unavailable" | "overloaded" | "wrong_shard" | "rewound" | "misconfigured";
            detail: string;
        };
        /** Queue */
        Queue: {
            queue: string;
            pending: number;
            running: number;
            done: number;
            failed: number;
            cancelled: number;
        };
        /** RankedUser */
        RankedUser: {
            user: string;
            rank: number | null;
            /** @description The mean of their photos' ratings, weighted by votes */
            rating: number | null;
            votes: number;
            /** @description The sum of their photos' points */
            points: number;
            /** @description Their photos that have a rank */
            photos: number;
        };
        /** Reader */
        Reader: {
            name: string;
            /** @description The last record that it acknowledged */
            position: number;
            /**
             * @description Unless it is ok, reading answers 410
             * @enum {string}
             */
            state: "ok" | "trimmed" | "rewound";
            /** @description How many records it has yet to acknowledge */
            lag: number;
            /** @description The age of the oldest of those */
            lagMs: number;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            ackedAt: string | null;
        };
        /** Result */
        Result: {
            rank: number;
            /** @example 8edd-1 */
            id: string;
            /** @description Null, like the next three, once the user is erased */
            user: string | null;
            key: string | null;
            title: string | null;
            url: string | null;
            /** @description From 1 to 5, with at most four decimals */
            rating: number;
            votes: number;
        };
        /** Standing */
        Standing: {
            /** @example 8edd-1 */
            id: string | null;
            /** @description From 1 to 5, with at most four decimals */
            rating: number | null;
            /** @description One plus the number of photos with a higher value on the board */
            rank: number | null;
            /** @description The photos with the same value, this one included */
            ties: number | null;
            /** @description The photos that have a rank */
            total: number;
            percentile: number | null;
        };
        /**
         * Tag
         * @description Only a contest has the fields after closesAt
         */
        Tag: {
            tag: string;
            hash: string;
            /** @description Its photos that are not hidden, rated or not */
            photos: number;
            /** Format: date-time */
            closesAt: string | null;
            /**
             * @description It has a closesAt or another rule
             * @enum {boolean}
             */
            contest?: true;
            /**
             * Format: date-time
             * @description No votes before it
             */
            opensAt?: string | null;
            /**
             * Format: date-time
             * @description No new entries from then on. By default, closesAt
             */
            entriesCloseAt?: string | null;
            /** @description The contest has its own votes, and every entry starts from none */
            ownVotes?: boolean | null;
            /** @description Owners may vote on their entries. By default, unless ownVotes is set */
            selfVotes?: boolean | null;
            /** @description No limit by default */
            entriesPerUser?: number | null;
            /** @description Entries with fewer get no place in the results. 1 by default */
            minVotes?: number | null;
            /** @description With ownVotes. By default, the cluster's */
            prior?: {
                /** @description From 1 to 5, with at most four decimals */
                rating: number;
                votes: number;
            } | null;
            /** @description With ownVotes: until the close, an app needs reveal=true to see standings */
            blind?: boolean | null;
        };
        /** Task */
        Task: {
            id: number;
            queue: string;
            key: string | null;
            content: unknown;
            /** @enum {string} */
            status: "pending" | "running" | "done" | "failed" | "cancelled";
            /** @description Rises with every claim */
            attempt: number;
            maxAttempts: number;
            progress: unknown;
            result: unknown;
            error: string | null;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            runAt: string;
            /** Format: date-time */
            leaseUntil: string | null;
            /** Format: date-time */
            finishedAt: string | null;
        };
        /** UserStanding */
        UserStanding: {
            user: string;
            rank: number | null;
            /** @description The mean of their photos' ratings, weighted by votes */
            rating: number | null;
            votes: number;
            /** @description The sum of their photos' points */
            points: number;
            /** @description Their photos that have a rank */
            photos: number;
            ties: number | null;
            total: number;
        };
        /**
         * UserVote
         * @description A vote, with its photo's key, user and title
         */
        UserVote: {
            /** @example 8edd-1 */
            photo: string;
            voter: string;
            /** @description Null in a blind contest */
            score: number | null;
            /** Format: date-time */
            at: string;
            /** @description The contest with ownVotes that the vote counts in */
            tag?: string;
            key: string | null;
            user: string;
            title: string | null;
        };
        /** Vote */
        Vote: {
            /** @example 8edd-1 */
            photo: string;
            voter: string;
            /** @description From 1 to 5, with at most four decimals */
            score: number;
            /** Format: date-time */
            at: string;
            /** @description The contest with ownVotes that the vote counts in */
            tag?: string;
        };
        /**
         * VoteReply
         * @description In a blind contest, every figure is null
         */
        VoteReply: {
            /** @example 8edd-1 */
            id: string;
            /** @description From 1 to 5, with at most four decimals */
            rating: number | null;
            /** @description From 1 to 5, with at most four decimals */
            previousRating: number | null;
            /** @description From 1 to 5, with at most four decimals */
            average: number | null;
            votes: number | null;
            rank: number | null;
        };
    };
    responses: {
        /** @description A field or parameter is unknown, missing or out of range */
        Invalid: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "about:blank",
                 *       "title": "Bad Request",
                 *       "status": 400,
                 *       "code": "invalid",
                 *       "detail": "score 11 is outside 1..5."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description The key is missing, unknown or revoked */
        Unauthorized: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "about:blank",
                 *       "title": "Unauthorized",
                 *       "status": 401,
                 *       "code": "unauthorized",
                 *       "detail": "The key is unknown, or was revoked."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description The key's role does not allow this */
        Forbidden: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "about:blank",
                 *       "title": "Forbidden",
                 *       "status": 403,
                 *       "code": "forbidden",
                 *       "detail": "This needs an app key, not a read key."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description What the path names does not exist */
        NotFound: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "about:blank",
                 *       "title": "Not Found",
                 *       "status": 404,
                 *       "code": "not_found",
                 *       "detail": "There is no such photo."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description The present state forbids it: `photo_hidden`, `own_photo`, `contest_closed`, `contest_rule`, `contest_open`, `stale_attempt`, `busy` or `conflict` */
        Conflict: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "about:blank",
                 *       "title": "Conflict",
                 *       "status": 409,
                 *       "code": "photo_hidden",
                 *       "detail": "The photo is hidden, and takes no new votes."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description The reader cannot go on until it is reset */
        Gone: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "about:blank",
                 *       "title": "Gone",
                 *       "status": 410,
                 *       "code": "feed_gone",
                 *       "detail": "The feed was rewound."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description The voter is past `votes.perMinute` */
        RateLimited: {
            headers: {
                /** @description Seconds to wait */
                "Retry-After"?: number;
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "about:blank",
                 *       "title": "Too Many Requests",
                 *       "status": 429,
                 *       "code": "rate_limited",
                 *       "detail": "Try again in 12 s."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description Any other refusal, such as 413 or 415 */
        Refused: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "about:blank",
                 *       "title": "Payload Too Large",
                 *       "status": 413,
                 *       "code": "too_large",
                 *       "detail": "The body is too large."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description A database is down, or the proxy is full. A write may or may not have happened: send it again. */
        Unavailable: {
            headers: {
                /** @description Seconds to wait */
                "Retry-After"?: number;
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "about:blank",
                 *       "title": "Service Unavailable",
                 *       "status": 503,
                 *       "code": "unavailable",
                 *       "detail": "shard-2 is unavailable."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
    };
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    checkAlive: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        ok: boolean;
                    };
                };
            };
        };
    };
    checkReady: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        ok: boolean;
                        lagMs: number;
                    };
                };
            };
        };
    };
    readMetrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    findPhotos: {
        parameters: {
            query?: {
                /** @description Ids separated by commas. Those of no photo are left out, and a key that several users have fails alone. */
                ids?: string;
                /** @example IMG_0042 */
                key?: string;
                user?: string;
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
                /** @description Show each photo's figures and rank in this contest or tag */
                tag?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
                /** @description Add this voter's score to each photo */
                voter?: string;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: (components["schemas"]["Photo"] | {
                            error: components["schemas"]["Problem"];
                            /** @description With status 429 or 503: the seconds to wait */
                            retryAfter?: number;
                        })[];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    addPhoto: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "user": "alice",
                 *       "key": "IMG_0042",
                 *       "title": "Dawn",
                 *       "tags": [
                 *         "sunset"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["NewPhoto"] | components["schemas"]["NewPhoto"][];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Photo"] | {
                        items: (components["schemas"]["Photo"] | {
                            error: components["schemas"]["Problem"];
                            /** @description With status 429 or 503: the seconds to wait */
                            retryAfter?: number;
                        })[];
                    };
                };
            };
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Photo"] | {
                        items: (components["schemas"]["Photo"] | {
                            error: components["schemas"]["Problem"];
                            /** @description With status 429 or 503: the seconds to wait */
                            retryAfter?: number;
                        })[];
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            409: components["responses"]["Conflict"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getPhoto: {
        parameters: {
            query?: {
                /** @description Show each photo's figures and rank in this contest or tag */
                tag?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
                /** @description Add this voter's score to each photo */
                voter?: string;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path: {
                /**
                 * @description A photo's id, or key:K for the one photo with the key K
                 * @example 8edd-1
                 */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Photo"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    deletePhoto: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description A photo's id, or key:K for the one photo with the key K
                 * @example 8edd-999999
                 */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    patchPhoto: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description A photo's id, or key:K for the one photo with the key K
                 * @example 8edd-1
                 */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "title": "Dawn over the bay"
                 *     }
                 */
                "application/json": {
                    title?: string | null;
                    url?: string | null;
                    meta?: {
                        [key: string]: unknown;
                    } | null;
                    tags?: string[] | null;
                    hidden?: boolean | null;
                    /** Format: date-time */
                    addedAt?: string;
                    /** @description Counts as that many anonymous votes with that score */
                    base?: {
                        /** @description From 1 to 5, with at most four decimals */
                        rating?: number;
                        /** @description 1 by default */
                        votes?: number | null;
                    } | null;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Photo"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    addTag: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description A photo's id, or key:K for the one photo with the key K
                 * @example 8edd-1
                 */
                id: string;
                /** @example sunset */
                tag: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Photo"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            409: components["responses"]["Conflict"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    removeTag: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description A photo's id, or key:K for the one photo with the key K
                 * @example 8edd-1
                 */
                id: string;
                /** @example sunset */
                tag: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Photo"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getVote: {
        parameters: {
            query?: {
                /** @description The contest with ownVotes that the vote counts in */
                tag?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
            };
            header?: never;
            path: {
                /**
                 * @description A photo's id, or key:K for the one photo with the key K
                 * @example 8edd-1
                 */
                id: string;
                /** @example bob */
                voter: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Vote"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    castVote: {
        parameters: {
            query?: {
                /** @description The contest with ownVotes that the vote counts in */
                tag?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
            };
            header?: never;
            path: {
                /**
                 * @description A photo's id, or key:K for the one photo with the key K
                 * @example 8edd-1
                 */
                id: string;
                /** @example bob */
                voter: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "score": 5
                 *     }
                 */
                "application/json": {
                    /** @description From 1 to 5, with at most four decimals */
                    score: number;
                };
            };
        };
        responses: {
            /** @description In a blind contest, every figure is null */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["VoteReply"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    removeVote: {
        parameters: {
            query?: {
                /** @description The contest with ownVotes that the vote counts in */
                tag?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
            };
            header?: never;
            path: {
                /**
                 * @description A photo's id, or key:K for the one photo with the key K
                 * @example 8edd-1
                 */
                id: string;
                /** @example mallory */
                voter: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description In a blind contest, every figure is null */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["VoteReply"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    castVotes: {
        parameters: {
            query?: {
                /** @description The contest with ownVotes that the vote counts in */
                tag?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "votes": [
                 *         {
                 *           "photo": "8edd-1",
                 *           "voter": "carol",
                 *           "score": 4
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": {
                    votes: {
                        /**
                         * @description A photo's id, or key:K for the one photo with the key K
                         * @example 8edd-1
                         */
                        photo?: string;
                        /** @description Text, compared exactly. An integer means its decimal text. */
                        user?: string | number;
                        /** @description Text, compared exactly. An integer means its decimal text. */
                        key?: string | number;
                        /** @description Text, compared exactly. An integer means its decimal text. */
                        voter: string | number;
                        /** @description From 1 to 5, with at most four decimals */
                        score: number;
                        /** @description The contest with ownVotes that the vote counts in */
                        tag?: string;
                    }[];
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: (components["schemas"]["VoteReply"] | {
                            error: components["schemas"]["Problem"];
                            /** @description With status 429 or 503: the seconds to wait */
                            retryAfter?: number;
                        })[];
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listPhotoVotes: {
        parameters: {
            query?: {
                sort?: "voter" | "time";
                /** @description The contest with ownVotes that the vote counts in */
                tag?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
            };
            header?: never;
            path: {
                /**
                 * @description A photo's id, or key:K for the one photo with the key K
                 * @example 8edd-1
                 */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Vote"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getRank: {
        parameters: {
            query?: {
                /** @description By rating, unless it is given */
                sort?: "rating" | "votes" | "points" | "hot" | "confidence" | "random";
                /** @description Fixes the shuffle of sort=random */
                seed?: string | number;
                /** @description Only those with at least this many votes */
                minVotes?: number;
                /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                tag?: string | string[];
                /** @description Only photos with at least one of these tags */
                anyTag?: string | string[];
                /** @description Only photos with none of these tags */
                notTag?: string | string[];
                /** @description Only photos by one of these users */
                user?: string | number | (string | number)[];
                /** @description Only photos by none of these users */
                notUser?: string | number | (string | number)[];
                /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                since?: string;
                /** @description Only photos added before then: a time, or a date in UTC */
                until?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path: {
                /**
                 * @description A photo's id, or key:K for the one photo with the key K
                 * @example 8edd-1
                 */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Standing"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getRankByBody: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description A photo's id, or key:K for the one photo with the key K
                 * @example 8edd-1
                 */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "notUser": [
                 *         "mallory"
                 *       ]
                 *     }
                 */
                "application/json": {
                    /**
                     * @description By rating, unless it is given
                     * @enum {string}
                     */
                    sort?: "rating" | "votes" | "points" | "hot" | "confidence" | "random";
                    /** @description Fixes the shuffle of sort=random */
                    seed?: string | number;
                    /** @description Only those with at least this many votes */
                    minVotes?: number;
                    /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                    tag?: string | string[];
                    /** @description Only photos with at least one of these tags */
                    anyTag?: string | string[];
                    /** @description Only photos with none of these tags */
                    notTag?: string | string[];
                    /** @description Only photos by one of these users */
                    user?: string | number | (string | number)[];
                    /** @description Only photos by none of these users */
                    notUser?: string | number | (string | number)[];
                    /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                    since?: string;
                    /** @description Only photos added before then: a time, or a date in UTC */
                    until?: string;
                    /** @description Show a blind contest's figures before it closes. It needs an app key */
                    reveal?: boolean;
                    /** @description Reflect every write acknowledged before this read began */
                    fresh?: boolean;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Standing"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getRanks: {
        parameters: {
            query?: {
                /** @description By rating, unless it is given */
                sort?: "rating" | "votes" | "points" | "hot" | "confidence" | "random";
                /** @description Fixes the shuffle of sort=random */
                seed?: string | number;
                /** @description Only those with at least this many votes */
                minVotes?: number;
                /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                tag?: string | string[];
                /** @description Only photos with at least one of these tags */
                anyTag?: string | string[];
                /** @description Only photos with none of these tags */
                notTag?: string | string[];
                /** @description Only photos by one of these users */
                user?: string | number | (string | number)[];
                /** @description Only photos by none of these users */
                notUser?: string | number | (string | number)[];
                /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                since?: string;
                /** @description Only photos added before then: a time, or a date in UTC */
                until?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "ids": [
                 *         "8edd-1"
                 *       ]
                 *     }
                 */
                "application/json": {
                    ids: string[];
                    query?: {
                        /**
                         * @description By rating, unless it is given
                         * @enum {string}
                         */
                        sort?: "rating" | "votes" | "points" | "hot" | "confidence" | "random";
                        /** @description Fixes the shuffle of sort=random */
                        seed?: string | number;
                        /** @description Only those with at least this many votes */
                        minVotes?: number;
                        /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                        tag?: string | string[];
                        /** @description Only photos with at least one of these tags */
                        anyTag?: string | string[];
                        /** @description Only photos with none of these tags */
                        notTag?: string | string[];
                        /** @description Only photos by one of these users */
                        user?: string | number | (string | number)[];
                        /** @description Only photos by none of these users */
                        notUser?: string | number | (string | number)[];
                        /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                        since?: string;
                        /** @description Only photos added before then: a time, or a date in UTC */
                        until?: string;
                        /** @description Show a blind contest's figures before it closes. It needs an app key */
                        reveal?: boolean;
                        /** @description Reflect every write acknowledged before this read began */
                        fresh?: boolean;
                    };
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Standing"][];
                        missing: string[];
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getRankOfRating: {
        parameters: {
            query: {
                /**
                 * @description From 1 to 5, with at most four decimals
                 * @example 4.2
                 */
                rating: number;
                /** @description By rating, unless it is given */
                sort?: "rating" | "votes" | "points" | "hot" | "confidence" | "random";
                /** @description Fixes the shuffle of sort=random */
                seed?: string | number;
                /** @description Only those with at least this many votes */
                minVotes?: number;
                /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                tag?: string | string[];
                /** @description Only photos with at least one of these tags */
                anyTag?: string | string[];
                /** @description Only photos with none of these tags */
                notTag?: string | string[];
                /** @description Only photos by one of these users */
                user?: string | number | (string | number)[];
                /** @description Only photos by none of these users */
                notUser?: string | number | (string | number)[];
                /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                since?: string;
                /** @description Only photos added before then: a time, or a date in UTC */
                until?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Standing"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getRankOfRatingByBody: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "rating": 4.2,
                 *       "notUser": [
                 *         "mallory"
                 *       ]
                 *     }
                 */
                "application/json": {
                    /** @description From 1 to 5, with at most four decimals */
                    rating: number;
                    /**
                     * @description By rating, unless it is given
                     * @enum {string}
                     */
                    sort?: "rating" | "votes" | "points" | "hot" | "confidence" | "random";
                    /** @description Fixes the shuffle of sort=random */
                    seed?: string | number;
                    /** @description Only those with at least this many votes */
                    minVotes?: number;
                    /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                    tag?: string | string[];
                    /** @description Only photos with at least one of these tags */
                    anyTag?: string | string[];
                    /** @description Only photos with none of these tags */
                    notTag?: string | string[];
                    /** @description Only photos by one of these users */
                    user?: string | number | (string | number)[];
                    /** @description Only photos by none of these users */
                    notUser?: string | number | (string | number)[];
                    /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                    since?: string;
                    /** @description Only photos added before then: a time, or a date in UTC */
                    until?: string;
                    /** @description Show a blind contest's figures before it closes. It needs an app key */
                    reveal?: boolean;
                    /** @description Reflect every write acknowledged before this read began */
                    fresh?: boolean;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Standing"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getHistogram: {
        parameters: {
            query?: {
                buckets?: number;
                /** @description By rating, unless it is given */
                sort?: "rating" | "votes" | "points" | "hot" | "confidence" | "random";
                /** @description Fixes the shuffle of sort=random */
                seed?: string | number;
                /** @description Only those with at least this many votes */
                minVotes?: number;
                /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                tag?: string | string[];
                /** @description Only photos with at least one of these tags */
                anyTag?: string | string[];
                /** @description Only photos with none of these tags */
                notTag?: string | string[];
                /** @description Only photos by one of these users */
                user?: string | number | (string | number)[];
                /** @description Only photos by none of these users */
                notUser?: string | number | (string | number)[];
                /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                since?: string;
                /** @description Only photos added before then: a time, or a date in UTC */
                until?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: {
                            /** @description From 1 to 5, with at most four decimals */
                            from: number;
                            /** @description From 1 to 5, with at most four decimals */
                            to: number;
                            count: number;
                        }[];
                        total: number;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getHistogramByBody: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "notUser": [
                 *         "mallory"
                 *       ]
                 *     }
                 */
                "application/json": {
                    /** @default 40 */
                    buckets?: number;
                    /**
                     * @description By rating, unless it is given
                     * @enum {string}
                     */
                    sort?: "rating" | "votes" | "points" | "hot" | "confidence" | "random";
                    /** @description Fixes the shuffle of sort=random */
                    seed?: string | number;
                    /** @description Only those with at least this many votes */
                    minVotes?: number;
                    /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                    tag?: string | string[];
                    /** @description Only photos with at least one of these tags */
                    anyTag?: string | string[];
                    /** @description Only photos with none of these tags */
                    notTag?: string | string[];
                    /** @description Only photos by one of these users */
                    user?: string | number | (string | number)[];
                    /** @description Only photos by none of these users */
                    notUser?: string | number | (string | number)[];
                    /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                    since?: string;
                    /** @description Only photos added before then: a time, or a date in UTC */
                    until?: string;
                    /** @description Show a blind contest's figures before it closes. It needs an app key */
                    reveal?: boolean;
                    /** @description Reflect every write acknowledged before this read began */
                    fresh?: boolean;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: {
                            /** @description From 1 to 5, with at most four decimals */
                            from: number;
                            /** @description From 1 to 5, with at most four decimals */
                            to: number;
                            count: number;
                        }[];
                        total: number;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listTop: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
                /** @description Items to skip. A cursor overrides it. */
                offset?: number;
                /** @description With asc, the list runs from its end, with the same ranks */
                order?: "desc" | "asc";
                /** @description By rating, unless it is given */
                sort?: "rating" | "votes" | "points" | "hot" | "confidence" | "random";
                /** @description Fixes the shuffle of sort=random */
                seed?: string | number;
                /** @description Only those with at least this many votes */
                minVotes?: number;
                /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                tag?: string | string[];
                /** @description Only photos with at least one of these tags */
                anyTag?: string | string[];
                /** @description Only photos with none of these tags */
                notTag?: string | string[];
                /** @description Only photos by one of these users */
                user?: string | number | (string | number)[];
                /** @description Only photos by none of these users */
                notUser?: string | number | (string | number)[];
                /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                since?: string;
                /** @description Only photos added before then: a time, or a date in UTC */
                until?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
                /** @description From 1 to 5, with at most four decimals */
                minRating?: number;
                /** @description From 1 to 5, with at most four decimals */
                maxRating?: number;
                /** @description Give only each id, rating, votes and rank, which needs no shard */
                brief?: boolean;
                /** @description Add this voter's score to each photo */
                voter?: string | number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Photo"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    } | {
                        items: components["schemas"]["BriefPhoto"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listTopByBody: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "notUser": [
                 *         "mallory"
                 *       ]
                 *     }
                 */
                "application/json": {
                    /** @default 20 */
                    limit?: number;
                    /** @description The "next" of the page before */
                    cursor?: string;
                    /** @description Items to skip. A cursor overrides it. */
                    offset?: number;
                    /**
                     * @description With asc, the list runs from its end, with the same ranks
                     * @enum {string}
                     */
                    order?: "desc" | "asc";
                    /**
                     * @description By rating, unless it is given
                     * @enum {string}
                     */
                    sort?: "rating" | "votes" | "points" | "hot" | "confidence" | "random";
                    /** @description Fixes the shuffle of sort=random */
                    seed?: string | number;
                    /** @description Only those with at least this many votes */
                    minVotes?: number;
                    /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                    tag?: string | string[];
                    /** @description Only photos with at least one of these tags */
                    anyTag?: string | string[];
                    /** @description Only photos with none of these tags */
                    notTag?: string | string[];
                    /** @description Only photos by one of these users */
                    user?: string | number | (string | number)[];
                    /** @description Only photos by none of these users */
                    notUser?: string | number | (string | number)[];
                    /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                    since?: string;
                    /** @description Only photos added before then: a time, or a date in UTC */
                    until?: string;
                    /** @description Show a blind contest's figures before it closes. It needs an app key */
                    reveal?: boolean;
                    /** @description Reflect every write acknowledged before this read began */
                    fresh?: boolean;
                    /** @description From 1 to 5, with at most four decimals */
                    minRating?: number;
                    /** @description From 1 to 5, with at most four decimals */
                    maxRating?: number;
                    /** @description Give only each id, rating, votes and rank, which needs no shard */
                    brief?: boolean;
                    /** @description Add this voter's score to each photo */
                    voter?: string | number;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Photo"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    } | {
                        items: components["schemas"]["BriefPhoto"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listPages: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "queries": [
                 *         "limit=3",
                 *         "tag=sunset&sort=hot"
                 *       ]
                 *     }
                 */
                "application/json": {
                    queries: string[];
                    /**
                     * @description Whether all the pages are brief
                     * @default true
                     */
                    brief?: boolean;
                    /**
                     * @description The most that the pages' limits add up to. With details, it is 1000 at most
                     * @default 5000
                     */
                    limit?: number;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: (({
                            items: components["schemas"]["Photo"][];
                            /** @description The cursor of the next page, or null on the last */
                            next: string | null;
                        } | {
                            items: components["schemas"]["BriefPhoto"][];
                            /** @description The cursor of the next page, or null on the last */
                            next: string | null;
                        }) | {
                            error: components["schemas"]["Problem"];
                            /** @description With status 429 or 503: the seconds to wait */
                            retryAfter?: number;
                        })[];
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listLatest: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
                /** @description Items to skip. A cursor overrides it. */
                offset?: number;
                /** @description With asc, the list runs from its end, with the same ranks */
                order?: "desc" | "asc";
                /** @description Only those with at least this many votes */
                minVotes?: number;
                /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                tag?: string | string[];
                /** @description Only photos with at least one of these tags */
                anyTag?: string | string[];
                /** @description Only photos with none of these tags */
                notTag?: string | string[];
                /** @description Only photos by one of these users */
                user?: string | number | (string | number)[];
                /** @description Only photos by none of these users */
                notUser?: string | number | (string | number)[];
                /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                since?: string;
                /** @description Only photos added before then: a time, or a date in UTC */
                until?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
                /** @description Give only each id, rating, votes and rank, which needs no shard */
                brief?: boolean;
                /** @description Add this voter's score to each photo */
                voter?: string | number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Photo"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    } | {
                        items: components["schemas"]["BriefPhoto"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listLatestByBody: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "notUser": [
                 *         "mallory"
                 *       ]
                 *     }
                 */
                "application/json": {
                    /** @default 20 */
                    limit?: number;
                    /** @description The "next" of the page before */
                    cursor?: string;
                    /** @description Items to skip. A cursor overrides it. */
                    offset?: number;
                    /**
                     * @description With asc, the list runs from its end, with the same ranks
                     * @enum {string}
                     */
                    order?: "desc" | "asc";
                    /** @description Only those with at least this many votes */
                    minVotes?: number;
                    /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                    tag?: string | string[];
                    /** @description Only photos with at least one of these tags */
                    anyTag?: string | string[];
                    /** @description Only photos with none of these tags */
                    notTag?: string | string[];
                    /** @description Only photos by one of these users */
                    user?: string | number | (string | number)[];
                    /** @description Only photos by none of these users */
                    notUser?: string | number | (string | number)[];
                    /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                    since?: string;
                    /** @description Only photos added before then: a time, or a date in UTC */
                    until?: string;
                    /** @description Show a blind contest's figures before it closes. It needs an app key */
                    reveal?: boolean;
                    /** @description Reflect every write acknowledged before this read began */
                    fresh?: boolean;
                    /** @description Give only each id, rating, votes and rank, which needs no shard */
                    brief?: boolean;
                    /** @description Add this voter's score to each photo */
                    voter?: string | number;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Photo"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    } | {
                        items: components["schemas"]["BriefPhoto"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listAround: {
        parameters: {
            query?: {
                limit?: number;
                /** @description With asc, the list runs from its end, with the same ranks */
                order?: "desc" | "asc";
                /** @description By rating, unless it is given */
                sort?: "rating" | "votes" | "points" | "hot" | "confidence" | "random";
                /** @description Fixes the shuffle of sort=random */
                seed?: string | number;
                /** @description Only those with at least this many votes */
                minVotes?: number;
                /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                tag?: string | string[];
                /** @description Only photos with at least one of these tags */
                anyTag?: string | string[];
                /** @description Only photos with none of these tags */
                notTag?: string | string[];
                /** @description Only photos by one of these users */
                user?: string | number | (string | number)[];
                /** @description Only photos by none of these users */
                notUser?: string | number | (string | number)[];
                /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                since?: string;
                /** @description Only photos added before then: a time, or a date in UTC */
                until?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
                /** @description Give only each id, rating, votes and rank, which needs no shard */
                brief?: boolean;
                /** @description Add this voter's score to each photo */
                voter?: string | number;
            };
            header?: never;
            path: {
                /**
                 * @description A photo's id, or key:K for the one photo with the key K
                 * @example 8edd-1
                 */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Photo"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    } | {
                        items: components["schemas"]["BriefPhoto"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listAroundByBody: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description A photo's id, or key:K for the one photo with the key K
                 * @example 8edd-1
                 */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "notUser": [
                 *         "mallory"
                 *       ]
                 *     }
                 */
                "application/json": {
                    /** @default 20 */
                    limit?: number;
                    /**
                     * @description With asc, the list runs from its end, with the same ranks
                     * @enum {string}
                     */
                    order?: "desc" | "asc";
                    /**
                     * @description By rating, unless it is given
                     * @enum {string}
                     */
                    sort?: "rating" | "votes" | "points" | "hot" | "confidence" | "random";
                    /** @description Fixes the shuffle of sort=random */
                    seed?: string | number;
                    /** @description Only those with at least this many votes */
                    minVotes?: number;
                    /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                    tag?: string | string[];
                    /** @description Only photos with at least one of these tags */
                    anyTag?: string | string[];
                    /** @description Only photos with none of these tags */
                    notTag?: string | string[];
                    /** @description Only photos by one of these users */
                    user?: string | number | (string | number)[];
                    /** @description Only photos by none of these users */
                    notUser?: string | number | (string | number)[];
                    /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                    since?: string;
                    /** @description Only photos added before then: a time, or a date in UTC */
                    until?: string;
                    /** @description Show a blind contest's figures before it closes. It needs an app key */
                    reveal?: boolean;
                    /** @description Reflect every write acknowledged before this read began */
                    fresh?: boolean;
                    /** @description Give only each id, rating, votes and rank, which needs no shard */
                    brief?: boolean;
                    /** @description Add this voter's score to each photo */
                    voter?: string | number;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Photo"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    } | {
                        items: components["schemas"]["BriefPhoto"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listNext: {
        parameters: {
            query: {
                /**
                 * @description Text, compared exactly. An integer means its decimal text.
                 * @example bob
                 */
                voter: string | number;
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
                /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                tag?: string | string[];
                /** @description Only photos with at least one of these tags */
                anyTag?: string | string[];
                /** @description Only photos with none of these tags */
                notTag?: string | string[];
                /** @description Only photos by one of these users */
                user?: string | number | (string | number)[];
                /** @description Only photos by none of these users */
                notUser?: string | number | (string | number)[];
                /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                since?: string;
                /** @description Only photos added before then: a time, or a date in UTC */
                until?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Photo"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listNextByBody: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "voter": "bob",
                 *       "notUser": [
                 *         "mallory"
                 *       ]
                 *     }
                 */
                "application/json": {
                    /** @description Text, compared exactly. An integer means its decimal text. */
                    voter: string | number;
                    /** @default 20 */
                    limit?: number;
                    /** @description The "next" of the page before */
                    cursor?: string;
                    /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                    tag?: string | string[];
                    /** @description Only photos with at least one of these tags */
                    anyTag?: string | string[];
                    /** @description Only photos with none of these tags */
                    notTag?: string | string[];
                    /** @description Only photos by one of these users */
                    user?: string | number | (string | number)[];
                    /** @description Only photos by none of these users */
                    notUser?: string | number | (string | number)[];
                    /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                    since?: string;
                    /** @description Only photos added before then: a time, or a date in UTC */
                    until?: string;
                    /** @description Show a blind contest's figures before it closes. It needs an app key */
                    reveal?: boolean;
                    /** @description Reflect every write acknowledged before this read began */
                    fresh?: boolean;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Photo"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listUsers: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
                /** @description Items to skip. A cursor overrides it. */
                offset?: number;
                /** @description With asc, the list runs from its end, with the same ranks */
                order?: "desc" | "asc";
                /** @description By rating, unless it is given */
                sort?: "rating" | "votes" | "points";
                /** @description Only those with at least this many votes */
                minVotes?: number;
                /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                tag?: string | string[];
                /** @description Only photos with at least one of these tags */
                anyTag?: string | string[];
                /** @description Only photos with none of these tags */
                notTag?: string | string[];
                /** @description Only photos by one of these users */
                user?: string | number | (string | number)[];
                /** @description Only photos by none of these users */
                notUser?: string | number | (string | number)[];
                /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                since?: string;
                /** @description Only photos added before then: a time, or a date in UTC */
                until?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["RankedUser"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listUsersByBody: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "notUser": [
                 *         "mallory"
                 *       ]
                 *     }
                 */
                "application/json": {
                    /** @default 20 */
                    limit?: number;
                    /** @description The "next" of the page before */
                    cursor?: string;
                    /** @description Items to skip. A cursor overrides it. */
                    offset?: number;
                    /**
                     * @description With asc, the list runs from its end, with the same ranks
                     * @enum {string}
                     */
                    order?: "desc" | "asc";
                    /**
                     * @description By rating, unless it is given
                     * @enum {string}
                     */
                    sort?: "rating" | "votes" | "points";
                    /** @description Only those with at least this many votes */
                    minVotes?: number;
                    /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                    tag?: string | string[];
                    /** @description Only photos with at least one of these tags */
                    anyTag?: string | string[];
                    /** @description Only photos with none of these tags */
                    notTag?: string | string[];
                    /** @description Only photos by one of these users */
                    user?: string | number | (string | number)[];
                    /** @description Only photos by none of these users */
                    notUser?: string | number | (string | number)[];
                    /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                    since?: string;
                    /** @description Only photos added before then: a time, or a date in UTC */
                    until?: string;
                    /** @description Show a blind contest's figures before it closes. It needs an app key */
                    reveal?: boolean;
                    /** @description Reflect every write acknowledged before this read began */
                    fresh?: boolean;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["RankedUser"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getUserRank: {
        parameters: {
            query?: {
                /** @description By rating, unless it is given */
                sort?: "rating" | "votes" | "points";
                /** @description Only those with at least this many votes */
                minVotes?: number;
                /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                tag?: string | string[];
                /** @description Only photos with at least one of these tags */
                anyTag?: string | string[];
                /** @description Only photos with none of these tags */
                notTag?: string | string[];
                /** @description Only photos by one of these users */
                user?: string | number | (string | number)[];
                /** @description Only photos by none of these users */
                notUser?: string | number | (string | number)[];
                /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                since?: string;
                /** @description Only photos added before then: a time, or a date in UTC */
                until?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path: {
                /** @example alice */
                user: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UserStanding"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getUserRankByBody: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example alice */
                user: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "notUser": [
                 *         "mallory"
                 *       ]
                 *     }
                 */
                "application/json": {
                    /**
                     * @description By rating, unless it is given
                     * @enum {string}
                     */
                    sort?: "rating" | "votes" | "points";
                    /** @description Only those with at least this many votes */
                    minVotes?: number;
                    /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                    tag?: string | string[];
                    /** @description Only photos with at least one of these tags */
                    anyTag?: string | string[];
                    /** @description Only photos with none of these tags */
                    notTag?: string | string[];
                    /** @description Only photos by one of these users */
                    user?: string | number | (string | number)[];
                    /** @description Only photos by none of these users */
                    notUser?: string | number | (string | number)[];
                    /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                    since?: string;
                    /** @description Only photos added before then: a time, or a date in UTC */
                    until?: string;
                    /** @description Show a blind contest's figures before it closes. It needs an app key */
                    reveal?: boolean;
                    /** @description Reflect every write acknowledged before this read began */
                    fresh?: boolean;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UserStanding"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getUserRanks: {
        parameters: {
            query?: {
                /** @description By rating, unless it is given */
                sort?: "rating" | "votes" | "points";
                /** @description Only those with at least this many votes */
                minVotes?: number;
                /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                tag?: string | string[];
                /** @description Only photos with at least one of these tags */
                anyTag?: string | string[];
                /** @description Only photos with none of these tags */
                notTag?: string | string[];
                /** @description Only photos by one of these users */
                user?: string | number | (string | number)[];
                /** @description Only photos by none of these users */
                notUser?: string | number | (string | number)[];
                /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                since?: string;
                /** @description Only photos added before then: a time, or a date in UTC */
                until?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "users": [
                 *         "alice"
                 *       ]
                 *     }
                 */
                "application/json": {
                    users: (string | number)[];
                    query?: {
                        /**
                         * @description By rating, unless it is given
                         * @enum {string}
                         */
                        sort?: "rating" | "votes" | "points";
                        /** @description Only those with at least this many votes */
                        minVotes?: number;
                        /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                        tag?: string | string[];
                        /** @description Only photos with at least one of these tags */
                        anyTag?: string | string[];
                        /** @description Only photos with none of these tags */
                        notTag?: string | string[];
                        /** @description Only photos by one of these users */
                        user?: string | number | (string | number)[];
                        /** @description Only photos by none of these users */
                        notUser?: string | number | (string | number)[];
                        /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                        since?: string;
                        /** @description Only photos added before then: a time, or a date in UTC */
                        until?: string;
                        /** @description Show a blind contest's figures before it closes. It needs an app key */
                        reveal?: boolean;
                        /** @description Reflect every write acknowledged before this read began */
                        fresh?: boolean;
                    };
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["UserStanding"][];
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getUser: {
        parameters: {
            query?: {
                /** @description Include their hidden photos. It needs an app or moderator key */
                hidden?: boolean;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path: {
                /** @example alice */
                user: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        user: string;
                        hash: string;
                        photos: number;
                        /** @description The votes on their photos */
                        votes: number;
                        /** @description The mean of those votes */
                        average: number | null;
                        /** @description The standing of their highest photo */
                        best: {
                            /** @example 8edd-1 */
                            id: string | null;
                            /** @description From 1 to 5, with at most four decimals */
                            rating: number | null;
                            /** @description One plus the number of photos with a higher value on the board */
                            rank: number | null;
                            /** @description The photos with the same value, this one included */
                            ties: number | null;
                            /** @description The photos that have a rank */
                            total: number;
                            percentile: number | null;
                        } | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    eraseUser: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example mallory */
                user: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listUserPhotos: {
        parameters: {
            query?: {
                sort?: "newest" | "rating";
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
                /** @description Add this voter's score to each photo */
                voter?: string;
                /** @description Include their hidden photos. It needs an app or moderator key */
                hidden?: boolean;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path: {
                /** @example alice */
                user: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Photo"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listUserVotes: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
            };
            header?: never;
            path: {
                /** @example alice */
                user: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["UserVote"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    voidUserVotes: {
        parameters: {
            query?: {
                /** @description Only votes cast from then on: a time, a date in UTC, or an age such as 24h */
                since?: string;
                /** @description Only votes cast before then: a time, or a date in UTC */
                until?: string;
            };
            header?: never;
            path: {
                /** @example mallory */
                user: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    countUserVotes: {
        parameters: {
            query?: {
                /** @description Only votes cast from then on: a time, a date in UTC, or an age such as 24h */
                since?: string;
                /** @description Only votes cast before then: a time, or a date in UTC */
                until?: string;
            };
            header?: never;
            path: {
                /** @example alice */
                user: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        total: number;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listTags: {
        parameters: {
            query?: {
                prefix?: string;
                /** @description Only the contests */
                contests?: boolean;
                sort?: "name" | "photos";
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Tag"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getTag: {
        parameters: {
            query?: {
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path: {
                /** @example sunset */
                tag: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Only a contest has the fields after closesAt */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tag"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    setContest: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example spring-cup */
                tag: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "closesAt": "2020-01-01T00:00:00Z"
                 *     }
                 */
                "application/json": {
                    /**
                     * Format: date-time
                     * @description A past time means now, and null reopens it
                     */
                    closesAt?: string | null;
                    /**
                     * Format: date-time
                     * @description No votes before it
                     */
                    opensAt?: string | null;
                    /**
                     * Format: date-time
                     * @description No new entries from then on. By default, closesAt
                     */
                    entriesCloseAt?: string | null;
                    /** @description The contest has its own votes, and every entry starts from none */
                    ownVotes?: boolean | null;
                    /** @description Owners may vote on their entries. By default, unless ownVotes is set */
                    selfVotes?: boolean | null;
                    /** @description No limit by default */
                    entriesPerUser?: number | null;
                    /** @description Entries with fewer get no place in the results. 1 by default */
                    minVotes?: number | null;
                    /** @description With ownVotes. By default, the cluster's */
                    prior?: {
                        /** @description From 1 to 5, with at most four decimals */
                        rating: number;
                        votes: number;
                    } | null;
                    /** @description With ownVotes: until the close, an app needs reveal=true to see standings */
                    blind?: boolean | null;
                };
            };
        };
        responses: {
            /** @description Only a contest has the fields after closesAt */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tag"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    deleteTag: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example spam */
                tag: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getResults: {
        parameters: {
            query?: {
                /** @description The newest by default */
                version?: number;
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path: {
                /** @example spring-cup */
                tag: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Result"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                        /** @description 1 at the close, and one more for each recount */
                        version: number;
                        /** Format: date-time */
                        closedAt: string;
                        /** @description The entries that have a place */
                        total: number;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    previewRecount: {
        parameters: {
            query?: {
                limit?: number;
            };
            header?: never;
            path: {
                /** @example spring-cup */
                tag: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @description The one that a recount would store */
                        version: number;
                        /** @description The entries that would have a place */
                        total: number;
                        /** @description The entries that would lose theirs */
                        dropped: number;
                        /** @description The best of those, with the places that they have now */
                        items: components["schemas"]["Result"][];
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    recount: {
        parameters: {
            query?: {
                /** @description The one to store. A repeat then stores no other */
                version?: number;
                limit?: number;
            };
            header?: never;
            path: {
                /** @example spring-cup */
                tag: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Result"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                        /** @description 1 at the close, and one more for each recount */
                        version: number;
                        /** Format: date-time */
                        closedAt: string;
                        /** @description The entries that have a place */
                        total: number;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    mergeTag: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example sundown */
                tag: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "into": "sunset"
                 *     }
                 */
                "application/json": {
                    /** @description A new tag, or one in use. Neither may be a contest */
                    into: string;
                };
            };
        };
        responses: {
            /** @description Success */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getChart: {
        parameters: {
            query?: {
                edition?: number;
                /** @description The last edition made by then: a time, or a date in UTC */
                at?: string;
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path: {
                /** @example daily */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Edition"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    putChart: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example daily */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "cron": "0 0 * * *",
                 *       "timeZone": "Asia/Tokyo",
                 *       "query": {
                 *         "since": "7d"
                 *       }
                 *     }
                 */
                "application/json": {
                    /**
                     * @description When editions are made. With none, only by hand
                     * @default null
                     */
                    cron?: string | null;
                    /**
                     * @description That of the cron line, such as Asia/Tokyo
                     * @default UTC
                     */
                    timeZone?: string;
                    /** @default 100 */
                    size?: number;
                    /**
                     * @description As for /v1/top. since may also be "previous", the time of the edition before
                     * @default {}
                     */
                    query?: {
                        /**
                         * @description By rating, unless it is given
                         * @enum {string}
                         */
                        sort?: "rating" | "votes" | "points" | "hot" | "confidence" | "random";
                        /** @description Only those with at least this many votes */
                        minVotes?: number;
                        /** @description Only photos with all of these tags. If the first is a contest with its own votes, those votes count */
                        tag?: string | string[];
                        /** @description Only photos with at least one of these tags */
                        anyTag?: string | string[];
                        /** @description Only photos with none of these tags */
                        notTag?: string | string[];
                        /** @description Only photos by one of these users */
                        user?: string | number | (string | number)[];
                        /** @description Only photos by none of these users */
                        notUser?: string | number | (string | number)[];
                        /** @description Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d */
                        since?: string;
                        /** @description Only photos added before then: a time, or a date in UTC */
                        until?: string;
                        /**
                         * @description With asc, the list runs from its end, with the same ranks
                         * @enum {string}
                         */
                        order?: "desc" | "asc";
                    };
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Chart"];
                };
            };
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Chart"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    deleteChart: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example monthly */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listEditions: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @example daily */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["EditionSummary"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    publishChart: {
        parameters: {
            query?: {
                limit?: number;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
            };
            header?: never;
            path: {
                /** @example daily */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Edition"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listCharts: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Chart"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listPhotoCharts: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
                /** @description Show a blind contest's figures before it closes. It needs an app key */
                reveal?: boolean;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path: {
                /**
                 * @description A photo's id, or key:K for the one photo with the key K
                 * @example 8edd-1
                 */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["PhotoChart"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getReader: {
        parameters: {
            query?: {
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path: {
                /** @example search */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reader"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    putReader: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example search */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "from": "start"
                 *     }
                 */
                "application/json": {
                    /**
                     * @default now
                     * @enum {string}
                     */
                    from?: "now" | "start";
                    /** @default false */
                    reset?: boolean;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reader"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    deleteReader: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example retired */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listReaders: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
                /** @description Reflect every write acknowledged before this read began */
                fresh?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Reader"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    readRecords: {
        parameters: {
            query?: {
                limit?: number;
                /** @description How many seconds to wait for one */
                wait?: number;
                /**
                 * @description Reflect every write acknowledged before this read began
                 * @example true
                 */
                fresh?: boolean;
            };
            header?: never;
            path: {
                /** @example search */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: (components["schemas"]["PhotoRecord"] | components["schemas"]["EntryRecord"] | components["schemas"]["ContestRecord"] | components["schemas"]["ChartRecord"] | components["schemas"]["MessageRecord"])[];
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            410: components["responses"]["Gone"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    ackRecords: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example search */
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "position": 1
                 *     }
                 */
                "application/json": {
                    position: number;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reader"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            410: components["responses"]["Gone"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    postMessage: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "message": {
                 *         "note": "The jury has met."
                 *       }
                 *     }
                 */
                "application/json": {
                    message: unknown;
                    /** @description Text, compared exactly. An integer means its decimal text. */
                    key?: string | number;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        position: number;
                    };
                };
            };
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        position: number;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listTasks: {
        parameters: {
            query?: {
                status?: "pending" | "running" | "done" | "failed" | "cancelled";
                /** @description With desc, newest first in each status */
                order?: "asc" | "desc";
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @example thumbnails */
                queue: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Task"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    enqueue: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example thumbnails */
                queue: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "content": {
                 *         "photo": "8edd-1",
                 *         "version": 1
                 *       }
                 *     }
                 */
                "application/json": {
                    content: unknown;
                    /** @description Text, compared exactly. An integer means its decimal text. */
                    key?: string | number;
                    /** Format: date-time */
                    runAt?: string;
                    /** @description 5 by default */
                    maxAttempts?: number;
                } | {
                    content: unknown;
                    /** @description Text, compared exactly. An integer means its decimal text. */
                    key?: string | number;
                    /** Format: date-time */
                    runAt?: string;
                    /** @description 5 by default */
                    maxAttempts?: number;
                }[];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"] | {
                        items: (components["schemas"]["Task"] | {
                            error: components["schemas"]["Problem"];
                            /** @description With status 429 or 503: the seconds to wait */
                            retryAfter?: number;
                        })[];
                    };
                };
            };
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"] | {
                        items: (components["schemas"]["Task"] | {
                            error: components["schemas"]["Problem"];
                            /** @description With status 429 or 503: the seconds to wait */
                            retryAfter?: number;
                        })[];
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    claimTasks: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example thumbnails */
                queue: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "lease": 600
                 *     }
                 */
                "application/json": {
                    /** @default 1 */
                    limit?: number;
                    /**
                     * @description In seconds
                     * @default 60
                     */
                    lease?: number;
                    /**
                     * @description How many seconds to wait for one
                     * @default 0
                     */
                    wait?: number;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Task"][];
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    completeTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description From the reply that added or claimed it */
                id: number;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "attempt": 1,
                 *       "result": {
                 *         "width": 320
                 *       }
                 *     }
                 */
                "application/json": {
                    /** @description Rises with every claim */
                    attempt: number;
                    result?: unknown;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    completeTasks: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example [
                 *       {
                 *         "id": 1,
                 *         "attempt": 1
                 *       }
                 *     ]
                 */
                "application/json": {
                    id: number;
                    /** @description Rises with every claim */
                    attempt: number;
                    result?: unknown;
                }[];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: (components["schemas"]["Task"] | {
                            error: components["schemas"]["Problem"];
                            /** @description With status 429 or 503: the seconds to wait */
                            retryAfter?: number;
                        })[];
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    failTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description From the reply that added or claimed it */
                id: number;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "attempt": 1,
                 *       "error": "The image is corrupt."
                 *     }
                 */
                "application/json": {
                    /** @description Rises with every claim */
                    attempt: number;
                    /**
                     * @description Cut to 65536 bytes
                     * @default The worker gave no reason.
                     */
                    error?: string;
                    /** @description Do not try again */
                    final?: boolean;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    extendTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description From the reply that added or claimed it */
                id: number;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "attempt": 1,
                 *       "lease": 600
                 *     }
                 */
                "application/json": {
                    /** @description Rises with every claim */
                    attempt: number;
                    /**
                     * @description In seconds
                     * @default 60
                     */
                    lease?: number;
                    progress?: unknown;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    cancelTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description From the reply that added or claimed it */
                id: number;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": {
                    /** @description Rises with every claim */
                    attempt?: number;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    retryTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description From the reply that added or claimed it */
                id: number;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": {
                    /** @description Rises with every claim */
                    attempt?: number;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description From the reply that added or claimed it */
                id: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listQueues: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Queue"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getStatus: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        healthy: boolean;
                        /** @description What is wrong, what still works, and what to do */
                        problems: string[];
                        /** @description Risks in a cluster that is working, such as fsync = off */
                        warnings: string[];
                        /** @description The problems and warnings, with their remedies */
                        notices: {
                            /** @enum {string} */
                            level: "problem" | "warning";
                            text: string;
                            /** @description What the text advises, as far as that is possible now */
                            remedies: components["schemas"]["Action"][];
                        }[];
                        /** @description What an admin can do to the shards now */
                        actions: components["schemas"]["Action"][];
                        index: {
                            /** @enum {string} */
                            state: "up" | "draining" | "no writes" | "down";
                            /** @description Whether it serves. One that is read-only does not */
                            up: boolean;
                            /** @description Whether it takes writes; null if it does not answer */
                            writable: boolean | null;
                            feedPosition: number | null;
                            hasWorker: boolean;
                        };
                        shards: {
                            name: string;
                            /** @description Host, port and database. Only an admin sees it */
                            address?: string;
                            weight: number;
                            slots: number;
                            ranges: {
                                from: number;
                                to: number;
                            }[];
                            /** @description Whether it is to leave the cluster */
                            draining: boolean;
                            /** @enum {string} */
                            state: "up" | "draining" | "no writes" | "down";
                            /** @description Whether it serves. One that is read-only does not */
                            up: boolean;
                            /** @description Whether it takes writes; null if it does not answer */
                            writable: boolean | null;
                            /** @description How far its clock is ahead of the index database's */
                            clockSkewMs: number | null;
                            photos: number | null;
                            bytes: number | null;
                            /** @description Rises by one for each vote that is cast or changed */
                            votesCast: number | null;
                            /** @description The age of its oldest write that is not in the index database yet */
                            relayLagMs: number | null;
                            /** @description The age of the oldest feed batch that its tag boards have not taken in */
                            boardLagMs: number | null;
                        }[];
                        /** @description The cluster's own tasks */
                        tasks: {
                            pending: number;
                            running: number;
                            failed: number;
                        } | null;
                        move: {
                            /** @enum {string} */
                            state: "moving" | "waiting" | "stuck" | "ended";
                            /** @description What it waits for, in words */
                            holdUp: string | null;
                            /**
                             * Task
                             * @description Null while the index database is down, or only cleanup is left
                             */
                            task: {
                                id: number;
                                queue: string;
                                key: string | null;
                                content: unknown;
                                /** @enum {string} */
                                status: "pending" | "running" | "done" | "failed" | "cancelled";
                                /** @description Rises with every claim */
                                attempt: number;
                                maxAttempts: number;
                                progress: unknown;
                                result: unknown;
                                error: string | null;
                                /** Format: date-time */
                                createdAt: string;
                                /** Format: date-time */
                                runAt: string;
                                /** Format: date-time */
                                leaseUntil: string | null;
                                /** Format: date-time */
                                finishedAt: string | null;
                            } | null;
                            /** @description Those that have a part in the range under way */
                            shards: string[];
                            /** @description The databases that are down, or take no writes */
                            waitingFor: string[];
                        } | null;
                        /** @description The shards whose drain has stopped before its end */
                        halfDrained: string[];
                        /** Task */
                        lastVerify: {
                            id: number;
                            queue: string;
                            key: string | null;
                            content: unknown;
                            /** @enum {string} */
                            status: "pending" | "running" | "done" | "failed" | "cancelled";
                            /** @description Rises with every claim */
                            attempt: number;
                            maxAttempts: number;
                            progress: unknown;
                            result: unknown;
                            error: string | null;
                            /** Format: date-time */
                            createdAt: string;
                            /** Format: date-time */
                            runAt: string;
                            /** Format: date-time */
                            leaseUntil: string | null;
                            /** Format: date-time */
                            finishedAt: string | null;
                        } | null;
                        /** Task */
                        lastRebuild: {
                            id: number;
                            queue: string;
                            key: string | null;
                            content: unknown;
                            /** @enum {string} */
                            status: "pending" | "running" | "done" | "failed" | "cancelled";
                            /** @description Rises with every claim */
                            attempt: number;
                            maxAttempts: number;
                            progress: unknown;
                            result: unknown;
                            error: string | null;
                            /** Format: date-time */
                            createdAt: string;
                            /** Format: date-time */
                            runAt: string;
                            /** Format: date-time */
                            leaseUntil: string | null;
                            /** Format: date-time */
                            finishedAt: string | null;
                        } | null;
                        /** @description What verify found, in the parts that no rebuild or verify has been through since */
                        damage: {
                            total: number;
                            parts: {
                                [key: string]: number;
                            };
                            differences: {
                                part: string;
                                detail: string;
                            }[];
                        } | null;
                        /** @description The memory of the proxy that answered */
                        view?: {
                            lagMs: number;
                            warm: boolean;
                            bytes: number;
                            fixedBytes: number;
                        };
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getKey: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @enum {string} */
                        role: "read" | "app" | "moderator" | "monitor" | "admin";
                        scale: string;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getTaskOverview: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @description The first ten that are running, and the first ten pending */
                        unfinished: components["schemas"]["Task"][];
                        /** @description The last of each kind to have ended, the latest first */
                        last: components["schemas"]["Task"][];
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listHidden: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The "next" of the page before */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Photo"][];
                        /** @description The cursor of the next page, or null on the last */
                        next: string | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    verify: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": {
                    /** @description All parts by default */
                    only?: ("map" | "strays" | "settings" | "erasures" | "totals" | "counters" | "tags" | "lists" | "boards" | "results" | "charts")[];
                };
            };
        };
        responses: {
            /** @description Success */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    rebuild: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": {
                    /** @description All parts by default */
                    only?: ("map" | "strays" | "settings" | "erasures" | "totals" | "counters" | "tags" | "lists" | "boards" | "results" | "charts")[];
                };
            };
        };
        responses: {
            /** @description Success */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getConfig: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /**
                         * @description The lowest and the highest score, at most ten apart, such as 1..10 or -1..1. It can change only while there is no rating.
                         * @default 1..5
                         */
                        scale: string;
                        /**
                         * @description The score of the imagined votes. By default, the middle of the scale.
                         * @default 3
                         */
                        "prior.rating": number;
                        /**
                         * @description How many imagined votes each rating starts from
                         * @default 0
                         */
                        "prior.votes": number;
                        /**
                         * @description In sort=hot, a photo needs about twice the approval to equal one that is this much newer
                         * @default 24
                         */
                        "hot.halfLifeHours": number;
                        /**
                         * @description When to rebuild, in UTC, or "off"
                         * @default 0 3 * * *
                         */
                        "rebuild.cron": string;
                        /**
                         * @description The most votes that one voter may cast in a minute; 0 is no limit
                         * @default 0
                         */
                        "votes.perMinute": number;
                        /**
                         * @description Whether owners may vote on their own photos
                         * @default true
                         */
                        "votes.self": boolean;
                        /**
                         * @description How long the feed keeps every record
                         * @default 24
                         */
                        "feed.keepHours": number;
                        /**
                         * @description How long the feed keeps a record that a reader still needs
                         * @default 168
                         */
                        "feed.maxKeepHours": number;
                        /**
                         * @description How long finished tasks are kept
                         * @default 168
                         */
                        "tasks.keepHours": number;
                        /**
                         * @description How many editions of each chart are kept
                         * @default 4000
                         */
                        "charts.keepEditions": number;
                        /**
                         * @description How much WAL a move may hold back on its source before it gives up
                         * @default 4096
                         */
                        "move.walBudgetMb": number;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    patchConfig: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "tasks.keepHours": 168
                 *     }
                 */
                "application/json": {
                    /** @description The lowest and the highest score, at most ten apart, such as 1..10 or -1..1. It can change only while there is no rating. */
                    scale?: string;
                    /** @description The score of the imagined votes. By default, the middle of the scale. */
                    "prior.rating"?: number;
                    /** @description How many imagined votes each rating starts from */
                    "prior.votes"?: number;
                    /** @description In sort=hot, a photo needs about twice the approval to equal one that is this much newer */
                    "hot.halfLifeHours"?: number;
                    /** @description When to rebuild, in UTC, or "off" */
                    "rebuild.cron"?: string;
                    /** @description The most votes that one voter may cast in a minute; 0 is no limit */
                    "votes.perMinute"?: number;
                    /** @description Whether owners may vote on their own photos */
                    "votes.self"?: boolean;
                    /** @description How long the feed keeps every record */
                    "feed.keepHours"?: number;
                    /** @description How long the feed keeps a record that a reader still needs */
                    "feed.maxKeepHours"?: number;
                    /** @description How long finished tasks are kept */
                    "tasks.keepHours"?: number;
                    /** @description How many editions of each chart are kept */
                    "charts.keepEditions"?: number;
                    /** @description How much WAL a move may hold back on its source before it gives up */
                    "move.walBudgetMb"?: number;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /**
                         * @description The lowest and the highest score, at most ten apart, such as 1..10 or -1..1. It can change only while there is no rating.
                         * @default 1..5
                         */
                        scale: string;
                        /**
                         * @description The score of the imagined votes. By default, the middle of the scale.
                         * @default 3
                         */
                        "prior.rating": number;
                        /**
                         * @description How many imagined votes each rating starts from
                         * @default 0
                         */
                        "prior.votes": number;
                        /**
                         * @description In sort=hot, a photo needs about twice the approval to equal one that is this much newer
                         * @default 24
                         */
                        "hot.halfLifeHours": number;
                        /**
                         * @description When to rebuild, in UTC, or "off"
                         * @default 0 3 * * *
                         */
                        "rebuild.cron": string;
                        /**
                         * @description The most votes that one voter may cast in a minute; 0 is no limit
                         * @default 0
                         */
                        "votes.perMinute": number;
                        /**
                         * @description Whether owners may vote on their own photos
                         * @default true
                         */
                        "votes.self": boolean;
                        /**
                         * @description How long the feed keeps every record
                         * @default 24
                         */
                        "feed.keepHours": number;
                        /**
                         * @description How long the feed keeps a record that a reader still needs
                         * @default 168
                         */
                        "feed.maxKeepHours": number;
                        /**
                         * @description How long finished tasks are kept
                         * @default 168
                         */
                        "tasks.keepHours": number;
                        /**
                         * @description How many editions of each chart are kept
                         * @default 4000
                         */
                        "charts.keepEditions": number;
                        /**
                         * @description How much WAL a move may hold back on its source before it gives up
                         * @default 4096
                         */
                        "move.walBudgetMb": number;
                        /** Task */
                        task: {
                            id: number;
                            queue: string;
                            key: string | null;
                            content: unknown;
                            /** @enum {string} */
                            status: "pending" | "running" | "done" | "failed" | "cancelled";
                            /** @description Rises with every claim */
                            attempt: number;
                            maxAttempts: number;
                            progress: unknown;
                            result: unknown;
                            error: string | null;
                            /** Format: date-time */
                            createdAt: string;
                            /** Format: date-time */
                            runAt: string;
                            /** Format: date-time */
                            leaseUntil: string | null;
                            /** Format: date-time */
                            finishedAt: string | null;
                        } | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    setShardUrl: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example shard-2 */
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "url": "postgres://user:password@host:5432/database"
                 *     }
                 */
                "application/json": {
                    /** @example postgres://user:password@host:5432/database */
                    url: string;
                    /**
                     * @description How other shards reach it
                     * @example postgres://user:password@host:5432/database
                     */
                    peerUrl?: string;
                };
            };
        };
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    addShard: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "url": "postgres://user:password@host:5432/database",
                 *       "dryRun": true
                 *     }
                 */
                "application/json": {
                    /** @example postgres://user:password@host:5432/database */
                    url: string;
                    /**
                     * @description How other shards reach it
                     * @example postgres://user:password@host:5432/database
                     */
                    peerUrl?: string;
                    /** @description Up to 63 letters, digits, dots, hyphens and underscores */
                    name?: string;
                    /** @description Its share of the slots, relative to the others */
                    weight?: number;
                    /** @description Check and plan, and change nothing */
                    dryRun?: boolean;
                    /** @description The id of a dry run's plan. If the plan has changed since, the reply is 409 */
                    plan?: string;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlannedMove"];
                };
            };
            /** @description Success */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlannedMove"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            409: components["responses"]["Conflict"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    drainShard: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example shard-2 */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "dryRun": true
                 *     }
                 */
                "application/json": {
                    /** @description Check and plan, and change nothing */
                    dryRun?: boolean;
                    /** @description The id of a dry run's plan. If the plan has changed since, the reply is 409 */
                    plan?: string;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlannedMove"];
                };
            };
            /** @description Success */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlannedMove"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getRebalance: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** Task */
                        task: {
                            id: number;
                            queue: string;
                            key: string | null;
                            content: unknown;
                            /** @enum {string} */
                            status: "pending" | "running" | "done" | "failed" | "cancelled";
                            /** @description Rises with every claim */
                            attempt: number;
                            maxAttempts: number;
                            progress: unknown;
                            result: unknown;
                            error: string | null;
                            /** Format: date-time */
                            createdAt: string;
                            /** Format: date-time */
                            runAt: string;
                            /** Format: date-time */
                            leaseUntil: string | null;
                            /** Format: date-time */
                            finishedAt: string | null;
                        } | null;
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    rebalance: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "dryRun": true
                 *     }
                 */
                "application/json": {
                    /** @description By shard name */
                    weights?: {
                        [key: string]: number;
                    };
                    /** @description Shards whose half-done drain is to be undone */
                    keep?: string[];
                    /** @description Check and plan, and change nothing */
                    dryRun?: boolean;
                    /** @description The id of a dry run's plan. If the plan has changed since, the reply is 409 */
                    plan?: string;
                };
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlannedMove"];
                };
            };
            /** @description Success */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlannedMove"];
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            409: components["responses"]["Conflict"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
    abortRebalance: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": {
                    /** @description Stop only this move. If it has ended, the reply is 409 */
                    task?: number;
                };
            };
        };
        responses: {
            /** @description Success */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @description The ids of the cancelled tasks */
                        aborted: number[];
                        task: components["schemas"]["Task"];
                    };
                };
            };
            400: components["responses"]["Invalid"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            409: components["responses"]["Conflict"];
            503: components["responses"]["Unavailable"];
            "4XX": components["responses"]["Refused"];
        };
    };
}
